/** A file of an installed package. */
export interface Asset {
  package: string;
  path: string;
}

interface Platform {
  os: string;
  arch: string;
  musl: boolean;
}

const ONNX_LIBRARIES: Partial<Record<string, string>> = {
  "linux/x64": "libonnxruntime.so.1",
  "linux/arm64": "libonnxruntime.so.1",
  "darwin/arm64": "libonnxruntime.1.dylib",
  "win32/x64": "onnxruntime.dll",
};

const LIBRARY_SUFFIXES: Partial<Record<string, string>> = { darwin: "dylib", windows: "dll" };

/** What models and engines load at run time, by group. A group without a build for the platform is empty. */
export function assetsFor({ os, arch, musl }: Platform): Record<AssetGroup, Asset[]> {
  const from = (name: string, ...paths: string[]): Asset[] => paths.map((path) => ({ package: name, path }));
  const target = `${os === "windows" ? "win32" : os}/${arch}`;
  const library = musl ? undefined : ONNX_LIBRARIES[target];
  const native = library ? [library, "onnxruntime_binding.node"] : [];
  return {
    "onnx-native": from("onnxruntime-node", ...native.map((name) => `bin/napi-v6/${target}/${name}`)),
    "onnx-wasm": from("onnxruntime-web", "dist/ort-wasm-simd-threaded.wasm", "dist/ort-wasm-simd-threaded.mjs"),
    "sqlite-vec": musl ? [] : from(`sqlite-vec-${os}-${arch}`, `vec0.${LIBRARY_SUFFIXES[os] ?? "so"}`),
    pglite: [
      ...from("@electric-sql/pglite", "dist/pglite.wasm", "dist/initdb.wasm", "dist/pglite.data"),
      ...from("@electric-sql/pglite-pgvector", "dist/vector.tar.gz"),
    ],
  };
}

export type AssetGroup = "onnx-native" | "onnx-wasm" | "sqlite-vec" | "pglite";
