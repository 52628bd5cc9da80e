#!/bin/bash
# Builds the images with buildah and no registry, and tries the packages in clean Debian roots.
#
#   images.sh WORK_DIR build|packages|clone [PACKAGE_DIR]
#
# With PACKAGE_DIR, `build` takes markproof's .deb from there in place of compiling it in the Dockerfile.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$1 packages=${3:-}
# buildah's mounts then vanish with this script, however it ends.
[[ -n ${IN_OWN_MOUNTS:-} ]] || IN_OWN_MOUNTS=1 exec unshare --mount "$0" "$@"
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver overlay "$@"; }
bud() { buildah bud --layers --pull-never "$@"; }

# Compiles that this machine has already done are not done again.
ccache_volume=(--volume "$(ccache --get-config cache_dir):/root/.cache/ccache")

# from_files IMAGE SOURCE DESTINATION [CONFIG_FLAG...]
from_files() {
  local container
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$2" "$3"
  buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "${@:4}" "$container"
  buildah commit --quiet --rm "$container" "$1"
}

base_image() {
  ! buildah inspect localhost/base:12 >/dev/null 2>&1 || return 0
  mmdebstrap --quiet --variant=minbase bookworm "$work/base.tar"
  from_files localhost/base:12 "$work/base.tar" /
  rm "$work/base.tar"
}

# A codec that needs no package, and loses one source. In the run called night it is slow, without using the CPU, so
# that there is time to interfere.
write_codec() {
  mkdir -p "$1"
  echo '{"name": "codec", "version": "1.0.0"}' >"$1/package.json"
  echo '{"name": "codec", "version": "1.0.0", "lockfileVersion": 3, "packages": {}}' >"$1/package-lock.json"
  cat >"$1/codec.mjs" <<'END'
export function parse(source) {
  if (process.env.RUN_NAME === "night") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
  return { text: source.replace(/\r\n?/g, "\n") };
}
export const serialize = ({ text }) => (text === "# a" ? "a" : text);
END
}

build_images() {
  local source=("${ccache_volume[@]}") image
  [[ -z $packages ]] || source=(--build-context "packages=$packages")
  bud "${source[@]}" --build-arg BASE_IMAGE=localhost/base:12 -f "$root/docker/Dockerfile" -t localhost/markproof:1 "$root"
  write_codec "$work/codec"
  bud --build-arg MARKPROOF_IMAGE=localhost/markproof:1 -f "$root/docker/Dockerfile.node" -t localhost/markproof:node \
    "$work/codec"
  printf '#include <unistd.h>\nint main(void) { for (;;) pause(); }' | gcc -x c -static -o "$work/pause" -
  from_files localhost/pause:1 "$work/pause" /pause --entrypoint '["/pause"]'
  rm -rf "$work/images"
  mkdir "$work/images"
  for image in markproof:1 markproof:node pause:1; do
    buildah push --quiet "localhost/$image" "docker-archive:$work/images/${image/:/-}.tar:localhost/$image"
  done
  buildah images
}

# in_clean_root RUN_FLAG... <SCRIPT
in_clean_root() {
  local container
  container=$(buildah from --pull-never localhost/base:12)
  buildah run --env DEBIAN_FRONTEND=noninteractive --env HOME=/root "$@" "$container" -- bash -euxo pipefail -c "$(cat)"
  buildah rm "$container" >/dev/null
}

try_packages() {
  write_codec "$work/codec"
  in_clean_root --volume "$packages:/packages:ro" --volume "$work/codec:/codec:ro" \
    --volume "$root/packaging/example:/example:ro" <<'END'
install() { apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
apt-get update -qq
install /packages/markproof_*.deb
mkdir /empty && cd /empty
markproof --version
markproof check gate | grep '"cases": 9533'
source /usr/share/bash-completion/completions/markproof
COMP_WORDS=(markproof check --ba) COMP_CWORD=2
_markproof
[[ ${COMPREPLY[*]} == "--baseline --base" ]]

install nodejs
cp /codec/codec.mjs .
status=0
markproof check gate --codec=codec.mjs >out || status=$?
((status == 1))
grep -o '"findings": 1,' out

install /packages/libmarkproof-dev_*.deb cmake g++ make
cmake -S /example -B example >/dev/null
cmake --build example
[[ $(echo '__a__' | example/normalise) == '**a**' ]]
END
}

try_clone() {
  rm -rf "$work/origin.git"
  git clone --quiet --bare --single-branch "file://$root" "$work/origin.git"
  in_clean_root --volume "$work/origin.git:/origin.git:ro" "${ccache_volume[@]}" <<'END'
apt-get update -qq
apt-get install -y -qq --no-install-recommends git >/dev/null
git clone --quiet file:///origin.git /src/markproof
cd /src/markproof
./dev run
./dev test
END
}

base_image
case $2 in
build) build_images ;;
packages) try_packages ;;
clone) try_clone ;;
esac
