# shellcheck shell=bash
# Try the portable packages in clean roots (as root): ./dev test-package [install] [network] [ci] [manual] [arm64] [debian13]
#
# MARKPROOF_BEFORE names the program whose start-up time the package is held to; by default the ordinary build.
# shellcheck source=scripts/lib/portable.sh
source "$ROOT/scripts/lib/portable.sh"
# shellcheck source=scripts/lib/npm.sh
source "$ROOT/scripts/lib/npm.sh"
((EUID == 0)) || { echo "dev: test-package needs root" >&2 && exit 2; }
stages=("$@")
(($#)) || stages=(install network ci manual arm64 debian13)
for stage in "${stages[@]}"; do
  [[ -f $ROOT/tests/package/${stage}_test.py ]] || { echo "dev: test-package has no stage $stage" >&2 && exit 2; }
done

need_packages git iproute2 mmdebstrap openssl
# Debian 11's own Node.js is too old, and Debian's npm would bring Python into a root that is to have none.
need_conda package nodejs=22 actionlint
if [[ " ${stages[*]} " == *" arm64 "* ]]; then "$ROOT/dev" package x64 arm64; else "$ROOT/dev" package x64; fi

[[ -n $(debian_mirrors) ]] || apt-get update -qq >&2
DEBIAN_MIRROR=$(debian_mirrors | awk '$2 !~ /-/ { print $1; exit }')
export DEBIAN_MIRROR MARKPROOF_BUILD=$BUILD PYTHONDONTWRITEBYTECODE=1
for stage in "${stages[@]}"; do
  echo "== $stage" >&2
  case $stage in
  install) need_npm "$ROOT" ;;
  ci) need_packages curl pre-commit ;;
  arm64) need_packages qemu-user-static ;;
  debian13) need_npm "$ROOT/adapters/ready" ;;
  esac
  /usr/bin/python3 "$ROOT/tests/package/${stage}_test.py" --verbose
done
echo "test-package: passed ${stages[*]}"
