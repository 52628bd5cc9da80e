# shellcheck shell=bash
# Format the C++, Python and JavaScript in place
# shellcheck source=scripts/lib/style.sh
source "$ROOT/scripts/lib/style.sh"
need_packages clang-format-19 git python3
cd "$ROOT" || exit
need_npm .
tracked '*.cpp' '*.hpp' | xargs clang-format-19 -i
tracked '*.py' | xargs node scripts/lib/ruff.mjs format
run_prettier --write
