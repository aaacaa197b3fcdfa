// How symbols appear in arguments, JSON and text.
export * from "./symbols.ts";
