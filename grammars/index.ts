import go from "tree-sitter-go/tree-sitter-go.wasm" with { type: "file" };
import java from "tree-sitter-java/tree-sitter-java.wasm" with { type: "file" };
import javascript from "tree-sitter-javascript/tree-sitter-javascript.wasm" with { type: "file" };
import python from "tree-sitter-python/tree-sitter-python.wasm" with { type: "file" };
import tsx from "tree-sitter-typescript/tree-sitter-tsx.wasm" with { type: "file" };
import typescript from "tree-sitter-typescript/tree-sitter-typescript.wasm" with { type: "file" };

/** Where each grammar's WebAssembly lies. The build embeds them compressed; none is read until a file needs it. */
export const GRAMMAR_FILES = { go, java, javascript, python, tsx, typescript };

export type GrammarName = keyof typeof GRAMMAR_FILES;
