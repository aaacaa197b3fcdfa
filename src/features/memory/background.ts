import { UserError } from "../../base/errors.ts";
import type { ToolContext } from "../../tool/index.ts";
import { Linker } from "./links.ts";
import { embedNotes } from "./meaning.ts";
import { openMemoryIfAny } from "./schema.ts";

/** A `state.db` that cannot be used is no reason for a sync to fail. */
export default async function linkAndEmbed(context: ToolContext): Promise<string | undefined> {
  try {
    const memory = openMemoryIfAny(context.root);
    if (!memory) return undefined;
    await context.workspace.snapshot(() => new Linker(context.workspace).catchUp(memory));
    return await embedNotes(context, memory);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}
