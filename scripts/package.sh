# shellcheck shell=bash
# Write packages to build/packages: ./dev package [deb] [x64] [arm64] [sources]; by default deb and this platform
#
# deb          markproof and libmarkproof-dev, for this release of Debian
# x64, arm64   the portable build, as a tarball, npm packages and a wheel
# sources      the source of the libraries that those bundle, which their licences ask to be offered with them
# shellcheck source=scripts/lib/portable.sh
source "$ROOT/scripts/lib/portable.sh"
out=$BUILD/packages
version=$(sed -n 's/^project(markproof VERSION \([0-9.]*\).*/\1/p' "$ROOT/CMakeLists.txt")

pack() {
  local changed
  changed=$(git -C "$ROOT" log -1 --format=%ct 2>/dev/null || stat -c %Y "$ROOT/CMakeLists.txt")
  SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$changed} /usr/bin/python3 -B "$ROOT/packaging/portable/pack.py" \
    "$out" "$version" "$@"
}

package_deb() {
  need_packages dpkg-dev file
  build markproof_cli
  cpack --config "$BUILD/CPackConfig.cmake" -B "$out" >&2
  rm -rf "$out/_CPack_Packages"
}

package_platform() {
  local platform=$1 triplet folder=$BUILD sysroot=/ cross=()
  need_lists build package
  triplet=$(dpkg-architecture -a "${ARCHITECTURE[$platform]}" -q DEB_HOST_MULTIARCH 2>/dev/null)
  if ! is_native "$platform"; then
    folder=$PORTABLE/$platform sysroot=$PORTABLE/sysroot-$platform
    cross=(--toolchain "$ROOT/cmake/cross.cmake" -DMARKPROOF_TRIPLET="$triplet" -DCMAKE_SYSROOT="$sysroot")
    need_packages "g++-${triplet/_/-}"
    make_sysroot "${ARCHITECTURE[$platform]}" "$sysroot"
    # The cross-compiler does not find mold.
    configure "$folder" "${cross[@]}" -DMARKPROOF_TESTS=OFF -DCMAKE_EXE_LINKER_FLAGS=
  fi
  BUILD=$folder build markproof_cli markproof_launcher markproof_startup
  build_curl "$PORTABLE/curl-$platform" "${cross[@]}"
  pack platform "$platform" "$folder" "$sysroot" "$triplet" "$PORTABLE/curl-$platform"
}

package_sources() {
  local folder=$PORTABLE/sources tarball sources
  mapfile -t sources < <(for tarball in "$out"/*.tar.gz; do
    tar -xOf "$tarball" --wildcards '*/licenses/sources.list'
  done | sort -u)
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && private_apt source source --download-only --only-source "${sources[@]}") || {
    echo "dev: a mirror keeps only the newest version of a package; upgrade this machine, and package again" >&2
    exit 2
  }
  tar -cf "$out/markproof-$version-sources.tar" -C "$PORTABLE" sources
}

(($#)) || set -- deb "$(native_platform)"
platforms=()
for word in "$@"; do
  case $word in
  x64 | arm64) platforms+=("$word") ;;
  deb | sources) ;;
  *) echo "dev: package makes deb, x64, arm64 and sources, not '$word'" >&2 && exit 2 ;;
  esac
done
[[ " $* " != *" sources "* ]] || ((${#platforms[@]})) || platforms=("$(native_platform)")

rm -rf "$out"
mkdir -p "$out"
[[ " $* " != *" deb "* ]] || package_deb
for platform in "${platforms[@]}"; do package_platform "$platform"; done
((${#platforms[@]} == 0)) || pack launcher "${platforms[@]}"
[[ " $* " != *" sources "* ]] || package_sources
(cd "$out" && sha256sum -- *markproof* >SHA256SUMS)
ls "$out"/*markproof*
