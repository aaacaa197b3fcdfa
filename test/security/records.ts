export const HIGH = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H";

/** An invented advisory for every version below `fixed`. */
export const record = (id, ecosystem, name, fixed, { specific, ...rest } = {}) => ({
  id,
  modified: new Date().toISOString(),
  summary: `A flaw in ${name}`,
  affected: [
    {
      package: { ecosystem, name },
      ranges: [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed }] }],
      ecosystem_specific: specific,
    },
  ],
  ...rest,
});
