import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import type { Language } from "./language.ts";
import { python } from "./python/index.ts";
import { javascript, typescript } from "./typescript/index.ts";

export const LANGUAGES: readonly Language[] = [typescript, javascript, python, go, java];
