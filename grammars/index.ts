import elm from "@cursorless/tree-sitter-wasms/out/tree-sitter-elm.wasm" with { type: "file" };
import scss from "@cursorless/tree-sitter-wasms/out/tree-sitter-scss.wasm" with { type: "file" };
import swift from "@cursorless/tree-sitter-wasms/out/tree-sitter-swift.wasm" with { type: "file" };
import r from "@eagleoutice/tree-sitter-r/tree-sitter-r.wasm" with { type: "file" };
import dart from "@repomix/tree-sitter-wasms/out/tree-sitter-dart.wasm" with { type: "file" };
import hcl from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm" with { type: "file" };
import kotlin from "@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm" with { type: "file" };
import lua from "@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm" with { type: "file" };
import toml from "@tree-sitter-grammars/tree-sitter-toml/tree-sitter-toml.wasm" with { type: "file" };
import yaml from "@tree-sitter-grammars/tree-sitter-yaml/tree-sitter-yaml.wasm" with { type: "file" };
import zig from "@tree-sitter-grammars/tree-sitter-zig/tree-sitter-zig.wasm" with { type: "file" };
import bash from "tree-sitter-bash/tree-sitter-bash.wasm" with { type: "file" };
import c from "tree-sitter-c/tree-sitter-c.wasm" with { type: "file" };
import csharp from "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm" with { type: "file" };
import cpp from "tree-sitter-cpp/tree-sitter-cpp.wasm" with { type: "file" };
import css from "tree-sitter-css/tree-sitter-css.wasm" with { type: "file" };
import elixir from "tree-sitter-elixir/tree-sitter-elixir.wasm" with { type: "file" };
import go from "tree-sitter-go/tree-sitter-go.wasm" with { type: "file" };
import haskell from "tree-sitter-haskell/tree-sitter-haskell.wasm" with { type: "file" };
import html from "tree-sitter-html/tree-sitter-html.wasm" with { type: "file" };
import java from "tree-sitter-java/tree-sitter-java.wasm" with { type: "file" };
import javascript from "tree-sitter-javascript/tree-sitter-javascript.wasm" with { type: "file" };
import json from "tree-sitter-json/tree-sitter-json.wasm" with { type: "file" };
import julia from "tree-sitter-julia/tree-sitter-julia.wasm" with { type: "file" };
import objc from "tree-sitter-objc/tree-sitter-objc.wasm" with { type: "file" };
import ocaml from "tree-sitter-ocaml/tree-sitter-ocaml.wasm" with { type: "file" };
import php from "tree-sitter-php/tree-sitter-php.wasm" with { type: "file" };
import powershell from "tree-sitter-powershell/tree-sitter-powershell.wasm" with { type: "file" };
import python from "tree-sitter-python/tree-sitter-python.wasm" with { type: "file" };
import ruby from "tree-sitter-ruby/tree-sitter-ruby.wasm" with { type: "file" };
import rust from "tree-sitter-rust/tree-sitter-rust.wasm" with { type: "file" };
import scala from "tree-sitter-scala/tree-sitter-scala.wasm" with { type: "file" };
import solidity from "tree-sitter-solidity/tree-sitter-solidity.wasm" with { type: "file" };
import tsx from "tree-sitter-typescript/tree-sitter-tsx.wasm" with { type: "file" };
import typescript from "tree-sitter-typescript/tree-sitter-typescript.wasm" with { type: "file" };

/** Where each grammar's WebAssembly lies. The build embeds them compressed; none is read until a file needs it. */
export const GRAMMAR_FILES = {
  bash,
  c,
  cpp,
  csharp,
  css,
  dart,
  elixir,
  elm,
  go,
  haskell,
  hcl,
  html,
  java,
  javascript,
  json,
  julia,
  kotlin,
  lua,
  objc,
  ocaml,
  php,
  powershell,
  python,
  r,
  ruby,
  rust,
  scala,
  scss,
  solidity,
  swift,
  toml,
  tsx,
  typescript,
  yaml,
  zig,
};

export type GrammarName = keyof typeof GRAMMAR_FILES;
