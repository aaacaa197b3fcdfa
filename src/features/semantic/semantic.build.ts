import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { OnLoadCallback } from "bun";
import { dependencies } from "../../../package.json";
import { type BuildPart, ROOT } from "../../../scripts/build/compile.ts";
import { compressed } from "../../../scripts/build/compress-grammars.ts";
import { fetchPackage, type Platform } from "../../../scripts/build/platforms.ts";
import { type Asset, assetsFor } from "./helper/asset-list.ts";

/** Only sqlite-vec has a package for each platform, of which an install takes the host's. */
function folderOf({ package: name }: Asset): string {
  const folder = join(ROOT, "node_modules", name);
  return existsSync(folder) ? folder : fetchPackage(name, dependencies["sqlite-vec"]);
}

const versionOf = (asset: Asset): string =>
  JSON.parse(readFileSync(join(folderOf(asset), "package.json"), "utf8")).version;

function embeddedModule(platform: Platform): string {
  const imports: string[] = [];
  const groups = Object.entries(assetsFor(platform)).map(([group, assets]) => {
    const files = assets.map((asset) => {
      const path = JSON.stringify(`packed:${join(folderOf(asset), asset.path)}.zst`);
      return `"${basename(asset.path)}": file${imports.push(`import file${imports.length + 1} from ${path};`)}`;
    });
    const version = Bun.hash(JSON.stringify([platform, assets.map(versionOf)])).toString(36);
    return `"${group}": { version: "${version}", files: { ${files.join()} } }`;
  });
  return `${imports.join("\n")}\nexport const EMBEDDED = { ${groups.join()} };`;
}

const patch =
  (pattern: string | RegExp, replacement: string): OnLoadCallback =>
  ({ path }) => {
    const text = readFileSync(path, "utf8");
    const contents = text.replace(pattern, replacement);
    if (contents === text) throw new Error(`${path} no longer contains ${pattern}.`);
    return { contents, loader: "js" };
  };

/** Embeds the runtimes, and lets model/runtime.ts hand them to the libraries that would look for them on disk. */
const part: BuildPart = (platform) => ({
  plugins: [
    {
      name: "models and engines",
      setup(build) {
        build.onLoad({ filter: /semantic.helper.embedded\.ts$/ }, () => ({ contents: embeddedModule(platform) }));
        build.onResolve({ filter: /^packed:/ }, ({ path }) => ({ path: path.slice(7), namespace: "asset" }));
        build.onLoad({ filter: /./, namespace: "asset" }, async ({ path }) => ({
          contents: await compressed(path.slice(0, -".zst".length)),
          loader: "file",
        }));
        build.onResolve({ filter: /^sharp$/ }, () => ({ path: "sharp", namespace: "no-images" }));
        build.onLoad({ filter: /./, namespace: "no-images" }, () => ({
          contents: `export default () => { throw new Error("This build reads no images."); };`,
        }));
        build.onLoad(
          { filter: /transformers\.node\.mjs$/ },
          patch('requireFromHere("onnxruntime-node")', "globalThis.kirographOnnx"),
        );
        build.onLoad(
          { filter: /onnxruntime-node.dist.binding\.js$/ },
          patch(/require\(`\.\.\/bin[^)]*\)/, "globalThis.kirographOnnxBinding"),
        );
      },
    },
  ],
});

export default part;
