import { roleOf } from "../../base/files/file-roles.ts";
import { baseName, folderOf } from "../../base/files/paths.ts";
import { SymbolFlag } from "../../model/kinds.ts";
import { type Conventions, hiddenAtTopLevel } from "../conventions.ts";

export const conventions: Partial<Conventions> = {
  keywords: `False None True and as assert async await break class continue def del elif else except finally for
    from global if import in is lambda nonlocal not or pass raise return try while with yield`,
  family: "python",
  isCalledByRuntime: ({ name }) => /^__\w+__$/.test(name),
  isHidden: hiddenAtTopLevel,
  privateByCustom: /^_(?!_all__$)/,
  seesFolder: true,
  folderModule: /(^|\/)__init__\.py$/,
  folderModuleReexports: true,
  loadsForFolder: /(^|\/)(__init__|conftest)\.py$/,
  // pytest's fixtures.
  injectedWithin({ flags, path }) {
    if (!(flags & SymbolFlag.Decorated) || roleOf(path) !== "test") return undefined;
    return baseName(path) === "conftest.py" ? folderOf(path) : path;
  },
  learnsNameIn: "__set_name__",
  settingsFiles: /(^|\/)((\w+_)?settings(_\w+|\/\w+)?|conf|\w*\.conf|celeryconfig|apps|[aw]sgi|urls)\.py$/,
  basesInBrackets: true,
};
