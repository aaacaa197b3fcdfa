// Loaded apart from the rest of graph/, since it brings the evaluator and the parser.
export * from "./account.ts";
export * from "./definitions.ts";
export * from "./explain.ts";
export * from "./hints.ts";
export type { Relation } from "./kinship.ts";
export * from "./namesakes.ts";
export * from "./rename.ts";
export * from "./scan.ts";
export * from "./sites.ts";
export { ROLES as EDGE_AS_ROLE } from "./stored.ts";
export * from "./subject.ts";
