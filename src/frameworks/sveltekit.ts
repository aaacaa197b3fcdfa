import { fileFramework } from "./file-routes.ts";

export const sveltekit = fileFramework("SvelteKit", "@sveltejs/kit", [
  { pattern: /^src\/routes\/((?:.*\/)?)\+server\.[jt]s$/ },
  { pattern: /^src\/routes\/((?:.*\/)?)\+page\.svelte$/, method: "GET" },
]);
