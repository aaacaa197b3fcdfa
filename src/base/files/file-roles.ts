/** What a file is for. The text index stores a role as its position here, in three bits. */
export const FILE_ROLES = ["product", "test", "example", "tooling", "vendored", "generated", "docs", "config"] as const;
export type FileRole = (typeof FILE_ROLES)[number];

const folder = (names: string): string => `(?:^|/)(?:${names})/`;
const rule = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"));

const VENDORED = rule(
  folder("_?vendor|_?vendored|third[-_]?party|3rdparty|node_modules|bower_components|Pods|\\.yarn"),
  String.raw`-\d+\.\d+(?:\.\d+)?\.(?:js|css)$`,
  String.raw`(?:^|/)(?:_?static|assets|public|wwwroot)/(?:.*/)?(?:jquery|underscore|lodash|bootstrap|modernizr|d3)(?:[.-][\w.-]+)?\.(?:js|css)$`,
);
const GENERATED = rule(
  folder("dist|_*generated_*"),
  String.raw`[._](?:min|pb|pb2|pb2_grpc|pb\.gw|gen|generated|g|freezed|designer|bundle)\.\w+$`,
  String.raw`\.(?:map|snap|lock|svg)$|(?:^|/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|zz_generated[^/]*)$`,
);
const TEST = rule(
  folder(
    String.raw`[Tt]ests?|__tests?__|__mocks__|specs?|e2e|testdata|_*fixtures_*|[\w.-]+[-_.][Tt]ests?|tests?[-_][\w-]+`,
  ),
  String.raw`(?:^|/)src/\w+Test/|[._-](?:tests?|spec|cy)\.\w+$|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|^testing/.*\.py$`,
  String.raw`[a-z0-9]Tests?\.(?:java|kt|cs|scala|swift|php|groovy)$`,
);
const DOCS = rule(
  String.raw`\.(?:md|mdx|markdown|rst|adoc|asciidoc|rdoc|org|txt|tex|po|pot)$`,
  "(?:^|/)(?:README|LICEN[CS]E|COPYING|CHANGELOG|Change[Ll]og|HISTORY|CHANGES|NEWS|AUTHORS|NOTICE)$",
);
const CONFIG = rule(
  String.raw`\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|properties|xml|plist|csv|tsv|mod|in|editorconfig|\w+proj)$`,
  String.raw`(?:^|/)(?:\.[^/.]+|[a-z]+lintrc|CMakeLists\.txt|requirements[^/]*\.txt)$`,
);
const EXAMPLE = rule(folder("_?[Ee]xamples?|[Ss]amples?|demos?|playgrounds?|docs?|docs_src|website|tutorials?"));
const TOOLING = rule(
  folder(String.raw`bench|benches|[Bb]enchmarks?|\.[\w-]+`),
  String.raw`^(?:scripts?|hack|ci|release)/|\.config\.[cm]?[jt]s$|\.gradle(?:\.kts)?$`,
  String.raw`(?:^|/)(?:Makefile|Dockerfile|Rakefile|gulpfile\.\w+|noxfile\.py|release\.(?:sh|py))$|^setup\.py$`,
);
/** Below these folders come package names, and `com/example/` is no example. */
const PACKAGE_FOLDERS = /(?<=(?:^|\/)src\/\w+\/(?:java|kotlin|scala)\/).*\//;

const hasGeneratedHeader = (head: string): boolean =>
  /generated/i.test(head) && /^[^\w\n]+(?:.*@generated\b|.*generated\b.*\bdo not (?:edit|modify))/im.test(head);

/** Judged by the path, and by a generator's header if the text is given. */
export function roleOf(fullPath: string, text = ""): FileRole {
  const path = fullPath.replace(PACKAGE_FOLDERS, "");
  if (VENDORED.test(path)) return "vendored";
  if (GENERATED.test(path) || hasGeneratedHeader(text.slice(0, 600))) return "generated";
  if (TEST.test(path)) return "test";
  if (CONFIG.test(path)) return "config";
  if (DOCS.test(path)) return "docs";
  if (EXAMPLE.test(path)) return "example";
  return TOOLING.test(path) ? "tooling" : "product";
}

/** By its format alone, wherever it lies. */
export const isConfig = (path: string): boolean => CONFIG.test(path);

/** Whether a path, as a stack trace gives it, lies where a package manager puts libraries. */
export const isInstalled = (path: string): boolean =>
  /node_modules|(site|dist)-packages|\/lib\/python|\/pkg\/mod\/|\/go\/src\/|\/gems\/|\.cargo\//.test(path);
