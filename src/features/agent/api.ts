export type { Level } from "./levels.ts";
export { compressProse } from "./prose.ts";
