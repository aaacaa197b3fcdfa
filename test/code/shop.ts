export const SHOP = {
  "src/tax.ts": `/** Adds value-added tax to a net price. */
export function addTax(net: number): number {
  const grossAmount = net * 1.2;
  return grossAmount;
}

export function forgotten(): void {}
`,
  "src/pricing.ts": `export interface Pricing {
  quote(prices: number[]): number;
}

export function estimate(pricing: Pricing): number {
  return pricing.quote([1]);
}
`,
  "src/cart.ts": `import type { Pricing } from "./pricing";
import { addTax } from "./tax";

export class CartService implements Pricing {
  constructor() {}

  quote(prices: number[]): number {
    return addTax(prices.reduce((sum, price) => sum + price, 0));
  }
}

export const grossPrices = (prices: number[]) => prices.map(addTax);
`,
  "src/page.ts": `import { join } from "node:path";
import { CartService } from "./cart";

export function renderCheckout(): string {
  const cart = new CartService();
  return join("total", String(cart.quote([1])));
}

export function renderLegacy(widget) {
  widget.repaintEverything();
  return widget.quote([2]);
}
`,
  "a.test.ts": `import { addTax } from "./src/tax";

test("taxes a price", () => {
  addTax(1);
});
`,
  "jobs/nightly.py": "def run():\n    pass\n\n\ndef report(job):\n    job.quote()\n",
  "jobs/weekly.py": "def run():\n    pass\n",
  "logo.png": new Uint8Array([137, 80, 78, 71, 0, 0, 0, 0]),
};
