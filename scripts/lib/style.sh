# shellcheck shell=bash
# What ./dev lint and ./dev format share. Both work in the project's root.
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"

# tracked PATTERN...: the project's files, committed or not
tracked() {
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

# run_prettier --check|--write
run_prettier() {
  tracked '*.mjs' '*.cjs' '*.js' '*.ts' '*.mts' | xargs node_modules/.bin/prettier --print-width=120 --log-level=warn "$1"
}
