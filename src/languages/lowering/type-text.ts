import type { ExprId } from "../../model/facts.ts";
import { type Builder, UNKNOWN } from "./builder.ts";

const MAX_LENGTH = 500;
const TOKEN = /import\(["'][^"']*["']\)|[\p{L}\p{N}_$]+|\S/gu;
const CLOSERS: Record<string, string> = { "<": ">", "[": "]" };

export interface TypeNotation {
  /** A dotted name with its type arguments. */
  named(path: string[], typeArguments: ExprId[]): ExprId;
  /** `T[]` */
  array(element: ExprId): ExprId;
}

/** Lowers a type that is written in a comment or a string: names, arguments, unions and array suffixes. */
export function lowerTypeText(b: Builder, text: string, notation: TypeNotation): ExprId {
  const tokens = text.length > MAX_LENGTH ? [] : (text.match(TOKEN) ?? []);
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  function union(): ExprId {
    const alternatives = [single()];
    while (take("|") || take("&")) alternatives.push(single());
    return b.union(alternatives);
  }

  function single(): ExprId {
    while (take("?") || take("!") || take(".") || take("'") || take('"'));
    let type = take("(") ? union() : named();
    take(")");
    while (tokens[at] === "[" && tokens[at + 1] === "]") {
      at += 2;
      type = notation.array(type);
    }
    while (take("'") || take('"'));
    return type;
  }

  function named(): ExprId {
    const path: string[] = [];
    while (/^[\p{L}_$]/u.test(tokens[at] ?? "")) {
      path.push(tokens[at++] as string);
      if (!take(".")) break;
    }
    const closer = CLOSERS[tokens[at] ?? ""];
    const typeArguments: ExprId[] = [];
    if (closer && tokens[at + 1] !== "]") {
      at++;
      do typeArguments.push(union());
      while (take(","));
      take(closer);
    }
    return path.length ? notation.named(path, typeArguments) : UNKNOWN;
  }

  return union();
}
