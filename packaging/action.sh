#!/usr/bin/env bash
# The step of action.yml: finds or fetches markproof, and runs `markproof check` with the action's inputs.
set -euo pipefail
work=$(mktemp -d "$RUNNER_TEMP/markproof.XXXXXX")
give_up() { echo "::error::markproof: $1" && exit 2; }
download() { curl --fail --silent --show-error --location --retry 3 --output "$work/$2" "$1"; }

use_tarball() {
  tar -xzf "$1" -C "$work" --strip-components=1 || give_up "the tarball cannot be unpacked"
  PATH=$work/bin:$PATH
}

# The release that has the version of this copy of the action.
use_release() {
  local version cpu name
  version=$(sed -n 's/^project(markproof VERSION \([0-9.]*\).*/\1/p' "$(dirname "$0")/../CMakeLists.txt")
  case $(uname -m) in
  x86_64) cpu=x64 ;;
  aarch64) cpu=arm64 ;;
  *) give_up "there is no build for $(uname -m)" ;;
  esac
  name=markproof-$version-linux-$cpu.tar.gz
  { download "$RELEASES/v$version/$name" "$name" && download "$RELEASES/v$version/SHA256SUMS" SHA256SUMS; } ||
    give_up "cannot download release v$version; install markproof in an earlier step, or set the input \`tarball\`"
  (cd "$work" && sha256sum --check --ignore-missing --quiet SHA256SUMS) || give_up "$name does not match SHA256SUMS"
  use_tarball "$work/$name"
}

[[ $(uname -s) == Linux ]] || give_up "it needs a Linux runner"
PATH=$PWD/node_modules/.bin:$PATH
case $INPUT_TARBALL in
"") command -v markproof >/dev/null || use_release ;;
*://*)
  download "$INPUT_TARBALL" given.tar.gz || give_up "cannot download the tarball"
  use_tarball "$work/given.tar.gz"
  ;;
*) use_tarball "$INPUT_TARBALL" ;;
esac

mapfile -t arguments < <(sed 's/\r$//; /^$/d' <<<"$INPUT_ARGUMENTS")
echo "folder=$work/run" >>"$GITHUB_OUTPUT"
exec markproof check ${INPUT_JOB:+"$INPUT_JOB"} ${INPUT_BASE:+"--base=$INPUT_BASE"} "--out=$work/run" "${arguments[@]}"
