import { expect, test } from "bun:test";
import { TestProject } from "../support/project.ts";

const config = { enableSecurity: true, securityAutoEnrich: false };

test("imports lead to their package in each ecosystem, also under another name", async () => {
  await using p = new TestProject(
    {
      "rs/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nserde-json = "=1.0.0"\n',
      "rs/src/main.rs": 'fn main() { serde_json::from_str("1"); }\n',
      "php/composer.lock": JSON.stringify({
        packages: [{ name: "acme/http", version: "1.0.0", autoload: { "psr-4": { "AcmeWeb\\": "src" } } }],
      }),
      "php/a.php": "<?php\nuse AcmeWeb\\Client;\nfunction go() { return new Client(); }\n",
      "rb/Gemfile": "gem 'activesupport', '7.0.0'\n",
      "rb/a.rb": "require 'active_support/all'\n",
      "cs/a.csproj": '<Project><ItemGroup><PackageReference Include="Acme.Json" Version="1.0"/></ItemGroup></Project>',
      "cs/A.cs": "using Acme.Json.Linq;\nclass A {}\n",
      "jvm/build.gradle": "implementation 'com.google.guava:guava:30.0-jre'\n",
      "jvm/A.java": "import com.google.common.io.Files;\nclass A {}\n",
      "py/pyproject.toml": '[project]\ndependencies = ["python-dateutil==2.0"]\n',
      "py/a.py": "from dateutil import parser\n",
      "js/package.json": JSON.stringify({ dependencies: { short: "npm:long@1.0.0" } }),
      "js/a.js": 'const s = require("short/sub");\n',
    },
    { config },
  );
  const names = ["serde-json", "acme/http", "activesupport", "Acme.Json", "guava", "python-dateutil", "long"];
  const statuses = names.map((name) => `${name} ${p.json("reachability", name).packages[0].reachability.status}`);
  expect(statuses).toEqual(names.map((name) => `${name} used`));
});
