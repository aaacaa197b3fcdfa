/** Objective-C's classes and messages. A method is named by its selector. */
import { DeclFlag, DeclKind, type ExprId, Op } from "../../model/facts.ts";
import { Published } from "../../model/keys.ts";
import { NONE, type Node } from "../../syntax/tree.ts";
import type { Handlers } from "../language.ts";
import { type Builder, type SymbolSpec, UNKNOWN } from "../lowering/builder.ts";
import { each } from "../lowering/common.ts";
import { bindParameter, lowerCallable, lowerVariable, mergeUnder } from "../lowering/shapes.ts";
import { ROOT, readDeclarator, typeAt } from "./types.ts";

const protocolsIn = (b: Builder, list: Node): ExprId[] =>
  b.tree.children(list).map((one) => b.instance(b.name(b.tree.text(one), Op.TypeName)));

function classPart(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.text(tree.child(node, "identifier"));
  const isProtocol = tree.type(node) === "protocol_declaration";
  const body = tree.children(node).find((child) => tree.line(child) > tree.line(node)) ?? NONE;
  const symbol: SymbolSpec = { kind: isProtocol ? "protocol" : "class", node, body };
  const id = b.declare({
    name,
    kind: DeclKind.Class,
    flags: DeclFlag.Exported | (isProtocol ? DeclFlag.Interface : 0),
    symbol,
  });
  if (!isProtocol) mergeUnder(b, id, `objc:${Published.member(ROOT, name)}`);
  b.inside(id, () => {
    const superclass = tree.field(node, "superclass");
    if (superclass) b.base("extends", superclass, () => b.instance(b.name(tree.text(superclass), Op.TypeName)));
    const adopted = tree.child(node, "protocol_reference_list") || tree.child(node, "parameterized_arguments");
    for (const protocol of protocolsIn(b, adopted))
      b.base(isProtocol ? "extends" : "implements", adopted, () => protocol);
    for (const child of tree.children(node)) if (tree.type(child) !== "identifier" && child !== adopted) b.visit(child);
  });
}

function method(b: Builder, node: Node): void {
  const { tree } = b;
  const parameters = tree.childrenOfType(node, "method_parameter");
  const words = tree.childrenOfType(node, "identifier").map((word) => tree.text(word));
  const name = parameters.length > 0 ? `${words.join(":")}:` : (words[0] ?? "");
  const body = tree.child(node, "compound_statement");
  const inProtocol = ((b.decl(b.frame.decl).flags ?? 0) & DeclFlag.Interface) !== 0;
  const isStatic = tree.has(node, "+");
  const flags = (isStatic ? DeclFlag.Static : 0) | (inProtocol ? DeclFlag.Abstract : body ? 0 : DeclFlag.Prototype);
  lowerCallable(
    b,
    { name, flags, symbol: body || inProtocol ? { kind: "method", node, body } : undefined },
    {
      header() {
        b.scopes.bindFixed("self", isStatic ? b.expr(Op.TypeOf, 0, b.self()) : b.self());
        b.scopes.bindFixed("super", b.self(Op.Super));
        for (const one of parameters)
          bindParameter(
            b,
            { name: tree.child(one, "identifier"), node: one, type: () => b.visit(tree.first(one)) },
            "vector",
          );
      },
      result: () =>
        tree.text(tree.child(node, "method_type")).includes("instancetype")
          ? b.self()
          : b.visit(tree.child(node, "method_type")),
      body: () => void b.visit(body),
    },
  );
}

function message(b: Builder, node: Node): ExprId {
  const { tree } = b;
  const target = tree.field(node, "receiver");
  const words = tree.fields(node, "method");
  const args = tree.children(node).filter((child) => child !== target && !words.includes(child));
  const selector = words.map((word) => tree.text(word)).join(":") + (args.length > 0 ? ":" : "");
  const receiver = b.visit(target);
  if (selector === "alloc" || selector === "new") return b.call(Op.New, receiver, target, []);
  const result = b.call(Op.Call, b.member(receiver, selector), words[0] ?? node, args);
  return selector.startsWith("init") ? receiver : result;
}

export const objcHandlers: Handlers = {
  ...each("class_interface class_implementation protocol_declaration", classPart),
  ...each("method_declaration method_definition", method),
  ...each("method_type type_name", (b, node) => b.visitEach(node).find(Boolean) ?? UNKNOWN),
  message_expression: message,
  typedefed_specifier: (b, node) =>
    b.union([UNKNOWN, ...protocolsIn(b, b.tree.child(node, "protocol_reference_list"))]),
  struct_declaration(b, node) {
    const { tree } = b;
    const type = tree.children(node).find((child) => tree.type(child) !== "type_qualifier") ?? NONE;
    for (const declarator of tree.childrenOfType(node, "struct_declarator")) {
      const name = tree.text(readDeclarator(b, declarator).name);
      lowerVariable(
        b,
        { name, symbol: { kind: "property", node: tree.parent(node) } },
        { type: () => typeAt(b, type) },
      );
    }
  },
};
