import dart from "@repomix/tree-sitter-wasms/out/tree-sitter-dart.wasm" with { type: "file" };
import swift from "@repomix/tree-sitter-wasms/out/tree-sitter-swift.wasm" with { type: "file" };
import kotlin from "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm" with { type: "file" };
import c from "tree-sitter-c/tree-sitter-c.wasm" with { type: "file" };
import csharp from "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm" with { type: "file" };
import cpp from "tree-sitter-cpp/tree-sitter-cpp.wasm" with { type: "file" };
import go from "tree-sitter-go/tree-sitter-go.wasm" with { type: "file" };
import java from "tree-sitter-java/tree-sitter-java.wasm" with { type: "file" };
import javascript from "tree-sitter-javascript/tree-sitter-javascript.wasm" with { type: "file" };
import objc from "tree-sitter-objc/tree-sitter-objc.wasm" with { type: "file" };
import php from "tree-sitter-php/tree-sitter-php.wasm" with { type: "file" };
import python from "tree-sitter-python/tree-sitter-python.wasm" with { type: "file" };
import ruby from "tree-sitter-ruby/tree-sitter-ruby.wasm" with { type: "file" };
import rust from "tree-sitter-rust/tree-sitter-rust.wasm" with { type: "file" };
import scala from "tree-sitter-scala/tree-sitter-scala.wasm" with { type: "file" };
import tsx from "tree-sitter-typescript/tree-sitter-tsx.wasm" with { type: "file" };
import typescript from "tree-sitter-typescript/tree-sitter-typescript.wasm" with { type: "file" };

/** Where each grammar's WebAssembly lies. The build embeds them compressed; none is read until a file needs it. */
export const GRAMMAR_FILES = {
  c,
  cpp,
  csharp,
  dart,
  go,
  java,
  javascript,
  kotlin,
  objc,
  php,
  python,
  ruby,
  rust,
  scala,
  swift,
  tsx,
  typescript,
};

export type GrammarName = keyof typeof GRAMMAR_FILES;
