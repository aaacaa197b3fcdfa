import { expect, test } from "bun:test";
import { advisoryOf, judge } from "../../src/features/security/advisories/record.ts";
import { COMPARE } from "../../src/features/security/advisories/versions.ts";

// Ascending; `=` joins equals.
test.each([
  ["npm", "1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0-a.b 1.0.0-rc.1 1.0.0=1.0.0+x 1.9.0 1.10.0"],
  ["Go", "v0.0.0-20200101000000-abc v0.0.0-20210101000000-123 v0.3.6=0.3.6 v2.0.0+incompatible"],
  [
    "PyPI",
    "5.4.dev1 5.4a1.dev1 5.4a1 5.4b2 5.4rc1=5.4-RC.1 5.4=5.4.0 5.4+a 5.4+1 5.4.post1.dev1 5.4.post1=5.4-1 5.10 1!0.1",
  ],
  [
    "Maven",
    "1-alpha-1=1.0-a1 1-beta2 1-beta10 1-M1 1-rc1=1-CR1 1-SNAPSHOT 1=1.0.0=1.Final=1.0.RELEASE 1-sp 1-jre 1-1 1.0.1 1.1 1.10",
  ],
  ["RubyGems", "1.0.a=1.a 1.0.b1 1.0.rc2 1.0.rc10 1=1.0.0 1.0.0.1 1.10"],
  ["NuGet", "1.0.0-Alpha=1.0.0-alpha 1.0.0-Beta 1.0=1.0.0.0 1.0.0.1"],
  ["Packagist", "1.0.0-dev 1.0.0-alpha2 1.0.0-beta1 1.0.0-RC1 v1.0.0=1.0 1.0.0-p1 1.0.1"],
])("%s orders its versions", (ecosystem, order) => {
  const ranked = order.split(" ").flatMap((equals, rank) => equals.split("=").map((version) => ({ version, rank })));
  const wrong = ranked.flatMap((a) =>
    ranked
      .filter((b) => Math.sign(COMPARE[ecosystem](a.version, b.version)) !== Math.sign(a.rank - b.rank))
      .map((b) => `${a.version} ${b.version}`),
  );
  expect(wrong).toEqual([]);
});

test("ranges are judged as the OSV schema says", () => {
  const events = [{ introduced: "2.0.0" }, { last_affected: "2.1.0" }, { introduced: "0" }, { fixed: "1.5.0" }];
  const { affected } = advisoryOf({
    id: "X",
    affected: [{ ranges: [{ type: "SEMVER", events }], versions: ["3.0.0"] }],
  });
  const verdicts = ["0.0.0-a", "1.5.0", "2.0.0", "2.1.0", "2.1.1", "3.0.0", "soon"].map((version) =>
    judge(affected, { ecosystem: "npm", version }),
  );
  expect(verdicts.map(({ isAffected }) => isAffected)).toEqual([true, false, true, true, false, true, undefined]);
  expect(verdicts.map(({ fixed }) => fixed).filter(Boolean)).toEqual(["1.5.0"]);
});
