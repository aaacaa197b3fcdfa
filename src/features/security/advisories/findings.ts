import { type Dependency, type Gap, packageKey, releaseKey } from "../model.ts";
import type { ApiAnswers } from "./osv-api.ts";
import { type Advisory, highest, judge } from "./record.ts";
import { type Rating, ratingOf, SEVERITIES } from "./severity.ts";
import { COMPARE } from "./versions.ts";

/** One vulnerability in one dependency, from all the records that describe it. */
export interface Finding extends Rating {
  id: string;
  aliases: string[];
  summary: string;
  fixed: string | null;
  functions: string[];
  dependency: Dependency;
}

/** Records are one vulnerability when they share an id or alias, also by way of a third. */
function groupAliases(advisories: Advisory[]): Advisory[][] {
  let groups: { names: Set<string>; members: Advisory[] }[] = [];
  for (const advisory of advisories) {
    const own = new Set([advisory.id, ...advisory.aliases]);
    const joined = groups.filter(({ names }) => !names.isDisjointFrom(own));
    groups = groups.filter((group) => !joined.includes(group));
    groups.push({
      names: joined.reduce((all, { names }) => all.union(names), own),
      members: [...joined.flatMap(({ members }) => members), advisory],
    });
  }
  return groups.map(({ members }) => members);
}

function findingOf(dependency: Dependency, group: Advisory[]): Finding {
  const records = group.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const { id } = records[0] as Advisory;
  const affected = records.flatMap((record) => record.affected).filter((one) => one.package === packageKey(dependency));
  return {
    id,
    aliases: [...new Set(records.flatMap((record) => [record.id, ...record.aliases]))]
      .filter((name) => name !== id)
      .sort(),
    summary: records.map(({ summary }) => summary).find(Boolean) ?? "",
    ...ratingOf(records),
    fixed:
      highest(
        affected.map((one) => judge([one], dependency).fixed),
        COMPARE[dependency.ecosystem],
      ) ?? null,
    functions: [...new Set(affected.flatMap(({ functions }) => functions))],
    dependency,
  };
}

/** Most severe first. The API's word on which versions are affected is taken; local records are judged here. */
export function findingsOf(
  dependencies: Dependency[],
  local: Advisory[],
  api?: ApiAnswers,
): { findings: Finding[]; gaps: Gap[] } {
  const latest = new Map(
    local.toSorted((a, b) => (a.modified < b.modified ? -1 : 1)).map((advisory) => [advisory.id, advisory]),
  );
  const byPackage = new Map<string, Set<Advisory>>();
  for (const advisory of latest.values()) {
    for (const one of advisory.withdrawn ? [] : advisory.affected)
      byPackage.getOrInsert(one.package, new Set()).add(advisory);
  }
  const gaps: Gap[] = [];
  const findings = dependencies.flatMap((dependency) => {
    const key = packageKey(dependency);
    const matched = [...(byPackage.get(key) ?? [])].filter(({ id, affected }) => {
      const { isAffected } = judge(
        affected.filter((one) => one.package === key),
        dependency,
      );
      const why = dependency.version
        ? `${dependency.version} cannot be compared with its ranges`
        : "its version is not pinned";
      if (isAffected === undefined)
        gaps.push({ kind: "partial", message: `${id} may affect ${dependency.name} in ${dependency.file}: ${why}.` });
      return isAffected;
    });
    const answered = (api?.releases[releaseKey(dependency)]?.ids ?? []).flatMap((id) => api?.advisories[id] ?? []);
    return groupAliases([...matched, ...answered.filter(({ withdrawn }) => !withdrawn)]).map((group) =>
      findingOf(dependency, group),
    );
  });
  findings.sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || (b.score ?? 0) - (a.score ?? 0),
  );
  return { findings, gaps };
}
