import { type Filter, runs } from "./filter.ts";

export const docker: Filter = {
  name: "docker",
  command: runs("(?:docker|podman)(?:[ -]compose| buildx| image)? (?:build|pull|push|up)"),
  shape: /^#\d+ \[internal\] load build definition /,
  noise: {
    normal: [
      /^#\d+ (?:DONE [\d.]+s|CACHED|\.\.\.)$/,
      /^#\d+ (?:\[internal\] load |\[auth\] |building with |transferring \w+: |resolve \S+@sha256:|exporting (?:to image|layers|manifest|config)|writing image sha256:|unpacking to )/,
      /^#\d+ (?:extracting )?sha256:[\da-f]{64}(?: [\d./ kMGBs]+)?(?: done)?$/,
      /^ ?[\da-f]{12}:? (?:Pulling fs layer|Waiting|Downloading|Verifying Checksum|Download complete|Extracting|Pull complete|Already exists|Preparing|Pushing|Pushed|Layer already exists)\b/,
      /^(?: ---> (?:[\da-f]{12}|Using cache|Running in [\da-f]{12})|(?: ---> Removed|Removing) intermediate container [\da-f]{12})$/,
      /^-{6,}$/,
    ],
    aggressive: [/^#\d+ \[[\w -]*\d+\/\d+\] (?:FROM|WORKDIR|ENV|ARG|LABEL) /, /^ +\d+ \| {5}/],
  },
};
