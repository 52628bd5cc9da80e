# shellcheck shell=bash
# need_npm FOLDER: installs the folder's locked packages, unless they were installed from this very lock file.
need_npm() {
  local stamp=$1/node_modules/.installed-from
  need_node
  cmp -s "$1/package-lock.json" "$stamp" && return
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$1/package-lock.json" "$stamp"
}
