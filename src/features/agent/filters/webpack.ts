import { type Filter, LIBRARY_FRAME, runs, trimCodeFrames } from "./filter.ts";

const SIZE = String.raw`[\d.]+ (?:bytes|[KM]iB)`;

export const webpack: Filter = {
  name: "webpack",
  command: runs("webpack(?:-cli)?"),
  shape: /^webpack \d\S* compiled /,
  rewrite: trimCodeFrames,
  noise: {
    normal: [
      new RegExp(
        String.raw`^ *(?:\.{1,2}/|external |data:).* ${SIZE}(?: \[(?:built|cached|code generated|not cacheable|optional)\])+$`,
      ),
      new RegExp(String.raw`^ *(?:(?:runtime|orphan|cacheable|javascript|asset) )?modules (?:by \w+ \S+ )?${SIZE}`),
      /^ *\+ \d+ modules?$/,
      // Every place where the resolver looked for a module that it did not find.
      /^ {2,}(?:using description file: |Field '\w+' doesn't contain a valid alias|aliased from extension alias|Failed to alias from extension alias|looking for modules in |Parsed request is a module$|single file module$)/,
      /^ {2,}(?:\S+ doesn't exist(?: or is not a directory)?|no extension|as directory|resolve as module|\.\w{1,5})$/,
      LIBRARY_FRAME,
    ],
    aggressive: [/^resolve '.*' in '.*'$/, /^You may need an appropriate loader /, /^ @ \S+(?: \d+:[\d-]+)*$/],
    ultra: [new RegExp(String.raw`^ *assets? (?:by \w+ )?\S+ ${SIZE}(?!.*\[big\])`)],
  },
};
