import { defineFlag, defineSetting, param } from "../../tool/index.ts";

export const enableSecurity = defineFlag(
  "enableSecurity",
  "Check dependencies for known vulnerabilities, and list the security tools. Turns on enableArchitecture.",
);

export const securityAutoEnrich = defineSetting(
  "securityAutoEnrich",
  param
    .boolean(
      "Send package names and versions to OSV's API. If unset, it is on unless securityAdvisoryPath is set or enableSecurity came with the repository.",
    )
    .optional(),
  { scope: "trusted" },
);

export const securityAdvisoryPath = defineSetting(
  "securityAdvisoryPath",
  param
    .string(
      "A folder or zip of OSV records. One outside the project must come from your own config or KIROGRAPH_SECURITY_ADVISORY_PATH.",
    )
    .optional(),
);

export const securityOsvUrl = defineSetting(
  "securityOsvUrl",
  param.string("The address of OSV's API, or of a mirror.").default("https://api.osv.dev"),
  { scope: "user" },
);
