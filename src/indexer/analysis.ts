export { EXTRACTOR_VERSION, extractFile, languageOf, rulesFor } from "../languages/index.ts";
export { createLinker } from "../resolve/index.ts";
