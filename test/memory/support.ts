import { TestProject } from "../support/project.ts";

export const TAX = "export function addTax(amount: number) {\n  return amount * 1.2;\n}\n";

export const FILES = {
  "src/tax.ts": TAX,
  "src/cart.ts": `import { addTax } from "./tax";
export class CartService {
  total(prices: number[]) {
    return addTax(prices.length);
  }
}
`,
};

export const NOTE = "addTax must round half to even because the auditors require it";

export const project = (config = {}, files = {}, options = {}) =>
  new TestProject({ ...FILES, ...files }, { config: { enableMemory: true, ...config }, ...options });

export const store = (p, content, kind = "note") => p.json("mem", "store", content, "--kind", kind);

export const contentsOf = (p) => p.json("mem", "export").map(({ content }) => content);

export async function until(condition) {
  while (!(await condition())) await Bun.sleep(100);
}
