# shellcheck shell=bash
# Functions shared by the verbs of ./dev. ROOT is the project's root.
BUILD=${MARKPROOF_BUILD:-$ROOT/build}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Installs those of the given Debian packages that are missing.
need_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq \
    --no-install-recommends "${missing[@]}" >&2
}

# Installs the packages listed in scripts/packages/<name>.txt, for each name.
need_lists() {
  local name packages=()
  for name in "$@"; do mapfile -t -O "${#packages[@]}" packages <"$ROOT/scripts/packages/$name.txt"; done
  need_packages "${packages[@]}"
}

# Installs Node.js and npm unless they are there, from whatever source.
need_node() {
  command -v node >/dev/null || need_packages nodejs
  command -v npm >/dev/null || need_packages npm
}

# need_conda NAME PACKAGE...: installs conda-forge packages into .tools/NAME and puts them on PATH.
need_conda() {
  local prefix=$ROOT/.tools/$1
  shift
  if [[ ! -d $prefix/bin ]]; then
    command -v micromamba >/dev/null || { echo "dev: install micromamba first; it provides $*" >&2; exit 2; }
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2
  fi
  PATH=$prefix/bin:$PATH
}

# configure DIR [CMAKE_OPTION...]: MARKPROOF_WERROR=ON or OFF in the environment says whether warnings are errors.
configure() {
  local dir=$1 werror=${MARKPROOF_WERROR:+MARKPROOF_WERROR:BOOL=$MARKPROOF_WERROR}
  shift
  need_lists build
  if [[ ! -f $dir/build.ninja ]]; then
    cmake -S "$ROOT" -B "$dir" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold \
      ${werror:+"-D$werror"} "$@" >&2
  elif [[ -n $werror ]] && ! grep -qxF "$werror" "$dir/CMakeCache.txt"; then
    cmake "-D$werror" "$dir" >&2
  fi
}

# build [TARGET...]
build() {
  configure "$BUILD"
  CCACHE_BASEDIR=$ROOT ninja -C "$BUILD" -j "${JOBS:-$(nproc)}" "$@" >&2
}

# build_sanitized [TARGET...]: builds with Clang, ASan and UBSan, in a folder of its own.
build_sanitized() {
  need_packages llvm-19 # names the functions in a report
  configure "$BUILD-fuzz" -DCMAKE_CXX_COMPILER=clang++-19 -DMARKPROOF_FUZZ=ON
  BUILD=$BUILD-fuzz build "$@"
}
