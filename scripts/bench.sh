# shellcheck shell=bash
# Run the benchmarks bench/NAME.py that are named, or all of them
need_lists build bench
build
names=("$@")
((${#names[@]})) || mapfile -t names < <(grep -l '^if __name__ == "__main__"' "$ROOT"/bench/*.py | xargs -n 1 basename -s .py)
for name in "${names[@]}"; do
  [[ -f $ROOT/bench/$name.py ]] || { echo "dev: there is no benchmark bench/$name.py" >&2; exit 2; }
  echo "== $name"
  MARKPROOF_BUILD=$BUILD python3 "$ROOT/bench/$name.py"
done
