# shellcheck shell=bash
# need_npm FOLDER: installs the folder's locked packages, unless they are newer than its lock file.
need_npm() {
  need_node
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}
