#!/bin/sh
# Installs kirograph for the current user. All of it is in functions, so a download that breaks off runs nothing.
set -eu

# The release build fills these in.
RELEASE_URL=''
RELEASE_VERSION='latest'

usage() {
  cat <<'END'
Usage: install.sh [OPTIONS]        or: curl -fsSL …/install.sh | sh -s -- [OPTIONS]

  --version VERSION       a release such as 1.2.0, or latest      KIROGRAPH_VERSION
  --dir FOLDER            by default ~/.local/bin                 KIROGRAPH_INSTALL_DIR
  --base-url URL          where the releases are                  KIROGRAPH_BASE_URL
  --from-source [SOURCE]  build from a clone or a git URL; by default this script's clone
END
}

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
fail() {
  say "error: $1"
  exit "${2:-1}"
}

read_options() {
  version=${KIROGRAPH_VERSION:-}
  folder=${KIROGRAPH_INSTALL_DIR:-}
  base_url=${KIROGRAPH_BASE_URL:-$RELEASE_URL}
  origin=''
  while [ $# -gt 0 ]; do
    case $1 in
      --version | --dir | --base-url) [ $# -gt 1 ] || fail "$1 needs a value." 2 ;;
    esac
    case $1 in
      --version) version=$2 && shift ;;
      --dir) folder=$2 && shift ;;
      --base-url) base_url=$2 && shift ;;
      --version=*) version=${1#*=} ;;
      --dir=*) folder=${1#*=} ;;
      --base-url=*) base_url=${1#*=} ;;
      --from-source=*) origin=${1#*=} ;;
      --from-source)
        case ${2:--} in
          -*) origin=$(dirname "$0") ;;
          *) origin=$2 && shift ;;
        esac
        ;;
      -h | --help) usage && exit 0 ;;
      *) fail "Unknown option $1. See --help." 2 ;;
    esac
    shift
  done
  folder=${folder:-${HOME:?Set HOME, or pass --dir}/.local/bin}
}

detect_platform() {
  case $(uname -s) in
    Linux) os=linux ;;
    Darwin) os=darwin ;;
    *) fail "There is no installer for $(uname -s). On Windows, unpack kirograph-windows-x64.zip into a folder on PATH." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "There is no build for $(uname -m)." ;;
  esac
  # A shell under Rosetta reports the machine that it emulates.
  if [ $os = darwin ] && [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then arch=arm64; fi
  libc=''
  if [ $os = linux ] && ldd --version 2>&1 | grep -q musl; then libc=-musl; fi
}

download() {
  if has curl; then
    curl -fsSL --retry 2 --connect-timeout 30 -o "$2" "$1"
  elif has wget; then
    wget -q -T 30 -O "$2" "$1"
  else
    fail "Downloading needs curl or wget."
  fi || fail "Could not download $1. Nothing was changed."
}

sha256() {
  if has sha256sum; then sha256sum; elif has shasum; then shasum -a 256; else openssl dgst -sha256 -r; fi <"$1"
}

# Downloads file $2 from folder $1 into $work, and checks it against the list $3 beside it.
download_checked() {
  say "Downloading $1/$2"
  download "$1/$3" "$work/sums"
  expected=$(tr -d '\r*' <"$work/sums" | awk -v name="$2" '$2 == name { print $1 }')
  [ -n "$expected" ] || fail "$1/$3 does not list $2. Nothing was changed."
  download "$1/$2" "$work/$2"
  actual=$(sha256 "$work/$2") || fail "Checking the download needs sha256sum, shasum or openssl."
  [ "${actual%% *}" = "$expected" ] || fail "The checksum of $2 is wrong. Nothing was changed."
}

get_release() {
  [ -n "$base_url" ] || fail "This script is not from a release. Pass --from-source, or --base-url URL." 2
  version=${version:-$RELEASE_VERSION}
  if [ "$version" = latest ]; then release=latest/download; else release=download/v${version#v}; fi
  archive=kirograph-$os-$arch$libc.tar.gz
  download_checked "${base_url%/}/$release" "$archive" SHA256SUMS
  tar -xzf "$work/$archive" -C "$work" kirograph || fail "Could not unpack $archive. Nothing was changed."
}

# With npm at hand, the clone's own scripts fetch Bun.
get_bun() {
  pinned=$(sed -n 's/.*"packageManager": "bun@\(.*\)".*/\1/p' "$1/package.json")
  if has npm || [ "$(bun --version 2>/dev/null)" = "$pinned" ]; then return; fi
  has unzip || fail "Building needs Bun $pinned, or npm or unzip to fetch it."
  if [ $arch = arm64 ]; then bun_name=bun-$os-aarch64$libc; else bun_name=bun-$os-x64$libc; fi
  bun_url=${KIROGRAPH_BUN_URL:-https://github.com/oven-sh/bun/releases}
  download_checked "$bun_url/download/bun-v$pinned" "$bun_name.zip" SHASUMS256.txt
  unzip -q "$work/$bun_name.zip" -d "$work"
  chmod +x "$work/$bun_name/bun"
  export PATH="$work/$bun_name:$PATH"
}

build_from_source() {
  clone=$origin
  if [ ! -f "$origin/build.ts" ] || [ "${version:-latest}" != latest ]; then
    has git || fail "Cloning needs git."
    clone=$work/source
    if [ "${version:-latest}" = latest ]; then set --; else set -- --branch "v${version#v}"; fi
    git clone -q "$@" -- "$origin" "$clone" </dev/null || fail "Could not clone $origin. Nothing was changed."
  fi
  [ -f "$clone/scripts/run" ] || fail "$origin is not kirograph's source."
  (get_bun "$clone" && sh "$clone/scripts/run" --version </dev/null >/dev/null) || fail "The build failed. Nothing was changed."
  cp "$clone/dist/kirograph" "$work/kirograph"
}

# A rename within one folder is atomic, and a server that is running keeps its old file.
put_in_place() {
  draft=$folder/.kirograph.$$
  cp "$work/kirograph" "$draft" || fail "Could not write to $folder. Nothing was changed."
  chmod 755 "$draft"
  installed=$("$draft" --version </dev/null) ||
    fail "The new executable does not run here.${libc:+ It needs libstdc++ and libgcc.} Nothing was changed."
  mv -f "$draft" "$folder/kirograph"
  say "Installed kirograph $installed as $folder/kirograph"
}

explain_path() {
  found=$(command -v kirograph || true)
  if [ "$found" != "$folder/kirograph" ]; then
    if [ -n "$found" ]; then say "PATH leads to $found. To put this one first:"; else say "$folder is not on PATH. To add it:"; fi
    line="export PATH=\"$folder:\$PATH\""
    case ${SHELL:-} in
      */fish) say "  fish_add_path '$folder'" ;;
      */zsh) say "  echo '$line' >> ~/.zshrc && exec zsh" ;;
      */bash) say "  echo '$line' >> ~/.bashrc && exec bash" ;;
      *) say "  echo '$line' >> ~/.profile && . ~/.profile" ;;
    esac
  fi
  say "Then run \`kirograph install\` in a project to connect your agents."
}

main() {
  read_options "$@"
  detect_platform
  { mkdir -p "$folder" && [ -w "$folder" ]; } || fail "Cannot write to $folder. Choose another with --dir."
  folder=$(cd "$folder" && pwd)
  [ ! -d "$folder/kirograph" ] || fail "$folder/kirograph is a folder. Choose another with --dir."
  work=$(mktemp -d)
  draft=$work/none
  trap 'rm -rf "$work" "$draft"' EXIT
  trap 'exit 1' HUP INT TERM
  if [ -n "$origin" ]; then build_from_source; else get_release; fi
  put_in_place
  explain_path
}

{ main "$@"; }
