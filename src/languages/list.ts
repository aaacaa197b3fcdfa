import { c, cpp, objc } from "./c/index.ts";
import { csharp } from "./csharp/index.ts";
import { dart } from "./dart/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { kotlin } from "./kotlin/index.ts";
import type { Language } from "./language.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { scala } from "./scala/index.ts";
import { swift } from "./swift/index.ts";
import { javascript, typescript } from "./typescript/index.ts";

export const LANGUAGES: readonly Language[] = [
  typescript,
  javascript,
  python,
  go,
  java,
  rust,
  csharp,
  objc,
  cpp,
  c,
  php,
  ruby,
  kotlin,
  swift,
  dart,
  scala,
];
