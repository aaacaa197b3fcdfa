import { fileFramework } from "./file-routes.ts";
import { ANY } from "./framework.ts";

export const nextjs = fileFramework("Next.js", "next", [
  { pattern: /^(?:src\/)?app\/((?:.*\/)?)route\.[jt]sx?$/ },
  { pattern: /^(?:src\/)?app\/((?:.*\/)?)page\.[jt]sx?$/, method: "GET" },
  { pattern: /^(?:src\/)?pages\/(api\/.*)\.[jt]sx?$/, method: ANY },
  { pattern: /^(?:src\/)?pages\/([^_].*)\.[jt]sx?$/, method: "GET" },
]);
