import type { ParseError } from "jsonc-parser";
import { UserError } from "./errors.ts";
import { isRecord } from "./param.ts";

/** Loaded on demand: plain JSON, the common case, does not need it. Its default build cannot be bundled. */
export const jsoncLibrary = (): typeof import("jsonc-parser") => require("jsonc-parser/lib/esm/main.js");

function parseTolerantly(text: string, path: string): unknown {
  const { parse, printParseErrorCode } = jsoncLibrary();
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const line = text.slice(0, first.offset).split("\n").length;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new UserError(`${path}:${line} is not valid JSON: ${problem.toLowerCase()}.`);
}

/** Reads an object from JSON with comments and trailing commas. An empty file is an empty object. */
export function parseJsonObject(text: string, path: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    value = parseTolerantly(text, path);
  }
  if (!isRecord(value)) throw new UserError(`${path} must hold a JSON object.`);
  return value;
}
