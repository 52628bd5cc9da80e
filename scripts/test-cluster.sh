# shellcheck shell=bash
# Test the image, chart and packages for real (as root): ./dev test-cluster [static] [images] [chart] [packages] [clone]
#
# MARKPROOF_OWN_DEB=1 makes the image from this build's package. MARKPROOF_KEEP=1 keeps the images for a later `chart`.
((EUID == 0)) || { echo "dev: test-cluster needs root" >&2 && exit 2; }
need_lists build cluster
need_node
need_conda cluster kubernetes-server=1.34 kubernetes-node=1.34 kubernetes-client=1.34 kubernetes-helm etcd \
  docker-compose actionlint

tests=$ROOT/tests/cluster
export LAB_DIR=$BUILD-cluster LAB_TOOLS=$ROOT/.tools/cluster/bin
mkdir -p "$LAB_DIR"
trap '"$tests/lab.sh" down; [[ -n ${MARKPROOF_KEEP:-} ]] || rm -rf "$LAB_DIR"' EXIT

stages=("$@")
(($#)) || stages=(static images chart packages clone)
for stage in "${stages[@]}"; do
  echo "== $stage" >&2
  case $stage in
  static) python3 "$tests/static_test.py" ;;
  images)
    [[ -z ${MARKPROOF_OWN_DEB:-} ]] || "$ROOT/dev" package deb
    "$tests/images.sh" "$LAB_DIR" build ${MARKPROOF_OWN_DEB:+"$BUILD/packages"}
    ;;
  chart)
    build markproof_cli
    "$tests/lab.sh" up
    "$tests/lab.sh" exec env MARKPROOF_BUILD="$BUILD" LAB_DIR="$LAB_DIR" NODE="$(command -v node)" python3 "$tests/chart_test.py"
    "$tests/lab.sh" down
    ;;
  packages)
    "$ROOT/dev" package deb
    "$tests/images.sh" "$LAB_DIR" packages "$BUILD/packages"
    ;;
  clone) "$tests/images.sh" "$LAB_DIR" clone ;;
  *) echo "dev: test-cluster has no stage $stage" >&2 && exit 2 ;;
  esac
done
echo "test-cluster: passed ${stages[*]}"
