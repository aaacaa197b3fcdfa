import { controllerFramework } from "./controllers.ts";
import { ANY, HTTP_VERB, SCRIPT_LANGUAGES } from "./framework.ts";

export const nestjs = controllerFramework({
  name: "NestJS",
  languages: SCRIPT_LANGUAGES,
  modules: /^@nestjs\/common$/,
  prefix: /^Controller$/,
  methods: ({ name }) => (name === "All" ? [ANY] : HTTP_VERB.test(name) ? [name] : undefined),
});
