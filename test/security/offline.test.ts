import { expect, test } from "bun:test";
import { Version } from "@cyclonedx/cyclonedx-library/Spec";
import { JsonStrictValidator } from "@cyclonedx/cyclonedx-library/Validation";
import { strToU8, zipSync } from "fflate";
import { TestProject } from "../support/project.ts";
import { HIGH, record } from "./records.ts";

const json = JSON.stringify;
const config = { enableSecurity: true, securityAutoEnrich: false, securityAdvisoryPath: "osv" };
const symbols = (...names) => ({ specific: { imports: [{ path: "example.com/text/lang", symbols: names }] } });
const records = [
  record("GO-1", "Go", "example.com/text", "0.3.7", { ...symbols("Parse"), aliases: ["CVE-1"] }),
  record("GHSA-1", "Go", "example.com/text", "0.3.7", {
    aliases: ["CVE-1"],
    severity: [{ type: "CVSS_V3", score: HIGH }],
  }),
  record("GO-2", "Go", "example.com/text", "0.4.0", { ...symbols("Other"), database_specific: { severity: "LOW" } }),
  record("GO-3", "Go", "example.com/text", "9.0.0", { withdrawn: "2024-01-01T00:00:00Z" }),
  ...[
    ["PY-1", "pyyaml"],
    ["PY-2", "idle"],
    ["PY-3", "inner"],
  ].map(([id, name]) => record(id, "PyPI", name, "5.4", { database_specific: { severity: "MODERATE" } })),
];
const code = {
  "go.mod": "module example.com/app\n\ngo 1.22\n\nrequire example.com/text v0.3.6\n",
  "main.go":
    'package main\n\nimport "example.com/text/lang"\n\nfunc pick() { lang.Parse("en") }\n\nfunc main() { pick() }\n',
  "requirements.txt": "PyYAML==5.4rc1\nidle==1.0\ninner==1.0\n    # via pyyaml\n",
  "settings.py": "import yaml\n\ndef load_settings(text):\n    return yaml.load(text)\n",
};
const files = { ...code, ...Object.fromEntries(records.map((one) => [`osv/${one.id}.json`, json(one)])) };
const statuses = (p) => p.json("vulns").findings.map(({ id, reachability }) => `${id} ${reachability.status}`);
const ALL = ["GHSA-1 called", "PY-1 used", "PY-3 unknown", "PY-2 declared", "GO-2 used"];

test("findings are merged, rated and traced, and follow the working tree", async () => {
  await using p = new TestProject(files, { config });
  expect(statuses(p)).toEqual(ALL);
  expect(await p.ask("vulns")).toContain("GHSA-1 (CVE-1, GO-1): high 7.5, fixed in 0.3.7");
  expect(await p.ask("reachability", { target: "cve-1" })).toMatch(
    /a main function:\n +main.go:7 main -> pick\n +main.go:5 pick -> .*lang.Parse/,
  );
  expect(await p.ask("reachability", { target: "inner" })).toMatch(
    /through PyYAML -> inner\n.*export:\n +settings.py:4/,
  );
  expect(await p.refusal("reachability", { target: "nothing" })).toContain("Not found");
  expect(await p.ask("security")).toContain("1 high, 3 medium, 1 low");
  expect(await p.ask("context", { task: "load_settings" })).toContain(
    "settings.py:1 imports PyYAML 5.4rc1: PY-1 (medium)",
  );
  expect(await p.ask("architecture")).toContain("Packages");
  const edges = () =>
    p
      .sql(
        `SELECT s.name || ' ' || e.kind || ' ' || t.name AS edge FROM edges e JOIN nodes s ON s.id = e.source JOIN nodes t ON t.id = e.target`,
      )
      .map(({ edge }) => edge);
  expect(edges()).toContainValues([
    "settings.py depends_on PyYAML",
    "PyYAML depends_on inner",
    "PyYAML declared_in requirements.txt",
    "PyYAML has_vulnerability PY-1",
  ]);

  p.write({ "requirements.txt": "pyyaml==5.10\n", "main.go": code["main.go"].replace("Parse", "Other") });
  expect(statuses(p)).toEqual(["GO-2 called", "GHSA-1 used"]);
  expect(edges().filter((edge) => edge.includes("has_vulnerability PY-"))).toEqual([]);
});

test("--fail-on goes by severity, and fails when it could not check", async () => {
  await using p = new TestProject(files, { config });
  const exit = (...args) => p.run(["vulns", ...args]).code;
  expect([exit(), exit("--fail-on", "critical"), exit("--fail-on", "high"), exit("--fail-on", "x")]).toEqual([
    0, 0, 1, 2,
  ]);
  p.write({ "requirements.txt": "pyyaml>=5\n" });
  expect(p.cli("vulns")).toMatch(/incomplete.*PY-1 may affect pyyaml.*pins no registry version of pyyaml \(>=5\)/s);
  expect([exit("--fail-on", "critical"), exit("--strict")]).toEqual([0, 1]);
  p.write({ "Cargo.lock": "[[package" });
  expect(p.run(["vulns", "--fail-on", "critical"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Cargo.lock could not be read"),
  });
});

test("missing, old and broken advisory data are named", async () => {
  await using p = new TestProject(code, { config });
  expect(p.cli("vulns")).toMatch(/^Could not check.*osv does not exist/s);
  p.write({
    "osv/a.json": json(record("A", "Go", "other", "1", { modified: "2020-01-02T00:00:00Z" })),
    "osv/b.json": "{",
  });
  expect(p.cli("vulns")).toMatch(
    /in 1 of 4 dependencies.*could not be read: b.json.*no advisory data for 3 PyPI packages.*date from 2020-01-02/s,
  );
  p.configure({ ...config, securityAdvisoryPath: "../home" });
  expect(p.cli("vulns")).toMatch(/^Could not check.*outside the project/s);
});

test("a zip outside the project, and a lockfile too large to index", async () => {
  const lock = { lockfileVersion: 3, packages: { "node_modules/a": { version: "1.0.0", pad: "x".repeat(2 ** 20) } } };
  await using p = new TestProject({ ...code, "package-lock.json": json(lock) }, { config });
  const all = [...records, record("NPM-1", "npm", "a", "1.0.1")];
  p.write({ "../home/all.zip": zipSync(Object.fromEntries(all.map((one) => [`${one.id}.json`, strToU8(json(one))]))) });
  p.env.KIROGRAPH_SECURITY_ADVISORY_PATH = `${p.home}/all.zip`;
  expect(statuses(p)).toEqual([...ALL, "NPM-1 unknown"]);
  expect(
    p.sql("SELECT kind FROM nodes WHERE file_path = 'package-lock.json' ORDER BY 1").map(({ kind }) => kind),
  ).toEqual(["dependency", "file", "vulnerability"]);
});

test("the SBOM and the VEX pass CycloneDX's validator", async () => {
  await using p = new TestProject(
    { ...files, "package.json": json({ devDependencies: { "@s/a": "^1" } }) },
    { config },
  );
  const validator = new JsonStrictValidator(Version.v1dot6);
  const [sbom, vex] = [p.cli("sbom"), await p.ask("vex")];
  expect(await validator.validate(sbom)).toBeNull();
  expect(await validator.validate(vex)).toBeNull();
  expect(await validator.validate(vex.replace("in_triage", "fine"))).not.toBeNull();
  expect(JSON.parse(sbom).components.map(({ purl }) => purl)).toContainValues([
    "pkg:golang/example.com/text@v0.3.6",
    "pkg:npm/%40s/a",
    "pkg:pypi/pyyaml@5.4rc1",
  ]);
  expect(JSON.parse(vex).vulnerabilities.map(({ analysis }) => analysis.state)).toEqual([
    "exploitable",
    ...Array(4).fill("in_triage"),
  ]);
});

test("a route is the entry point, for reachability and for affected", async () => {
  const app =
    'import express from "express";\nimport merge from "deep/merge";\nconst app = express();\nfunction save(body) {\n  return merge(body);\n}\nfunction create(req) { return save(req.body); }\napp.post("/orders", create);\n';
  await using p = new TestProject(
    { "package.json": json({ dependencies: { deep: "1.0.0" } }), "app.js": app },
    { config },
  );
  expect(p.cli("reachability", "deep")).toMatch(
    /from a route:\n +app.js:8 POST \/orders -> create\n.*create -> save\n.*save -> deep\/merge/,
  );
  expect(p.json("affected", "app.js:5").routes.map(({ name }) => name)).toEqual(["POST /orders"]);
  expect(p.json("dead-code", "--confidence", "unsure").items).toEqual([]);
});
