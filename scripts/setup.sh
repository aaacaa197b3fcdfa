# shellcheck shell=sh
# Sourced with $root set. Puts the pinned Bun on PATH and installs the dependencies, if either is needed.
: "${root:?}"
pinned=$(sed -n 's/.*"packageManager": "bun@\(.*\)".*/\1/p' "$root/package.json")
has_bun() { [ "$(bun --version 2>/dev/null)" = "$pinned" ]; }

has_bun || PATH="$root/.tools/node_modules/.bin:$PATH"
if ! has_bun; then
  if ! command -v npm >/dev/null 2>&1; then
    echo "Building kirograph needs Bun $pinned, or npm to fetch it." >&2
    exit 1
  fi
  echo "Fetching Bun $pinned into $root/.tools" >&2
  npm install --prefix "$root/.tools" --no-audit --no-fund --no-package-lock --loglevel=error "bun@$pinned" >&2
  hash -r
fi
export PATH

if ! cmp -s "$root/bun.lock" "$root/node_modules/.installed"; then
  (cd "$root" && bun install --frozen-lockfile >&2)
  cp "$root/bun.lock" "$root/node_modules/.installed"
fi
