# shellcheck shell=bash
# What the portable build needs from Debian besides installed packages: source packages, and the libraries of another
# architecture. A private apt fetches them from this machine's Debian mirrors, so the machine's own is left as it is.
PORTABLE=$BUILD-portable
# Debian's name for each platform, by its name in Node.js.
declare -A ARCHITECTURE=([x64]=amd64 [arm64]=arm64)

is_native() { [[ ${ARCHITECTURE[$1]} == "$(dpkg --print-architecture)" ]]; }

native_platform() {
  local platform
  for platform in "${!ARCHITECTURE[@]}"; do ! is_native "$platform" || { echo "$platform" && return; }; done
  echo "dev: there is no portable build for $(dpkg --print-architecture)" >&2
  return 2
}

debian_mirrors() {
  # shellcheck disable=SC2016 # these are apt's fields
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Created-By: Packages' | sort -u
}

# private_apt source|ARCHITECTURE APT_GET_ARGUMENT...
private_apt() {
  local home=$PORTABLE/apt-$1 kind=deb options=() key=/usr/share/keyrings/debian-archive-keyring.gpg
  if [[ $1 == source ]]; then kind="deb-src"; else options=(-o "APT::Architecture=$1" -o "APT::Architectures=$1"); fi
  shift
  mkdir -p "$home"/{lists,archives}/partial
  touch "$home/status"
  [[ -n $(debian_mirrors) ]] || as_root apt-get update -qq >&2
  debian_mirrors | sed "s|^|$kind [signed-by=$key] |" >"$home/sources.list"
  options+=(-qq -o "Dir::State=$home" -o "Dir::State::status=$home/status" -o "Dir::Cache=$home"
    -o "Dir::Etc::SourceList=$home/sources.list" -o Dir::Etc::SourceParts=/dev/null -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update >&2
  apt-get "${options[@]}" "$@" >&2
}

# up_to_date FOLDER KEY: true if the folder was finished for this key. Otherwise it is emptied, to be made again.
up_to_date() {
  [[ ! -f $1/made-for || $(<"$1/made-for") != "$2" ]] || return 0
  rm -rf "$1"
  mkdir -p "$1"
  return 1
}

# make_sysroot ARCHITECTURE FOLDER: unpacks the build's libraries there, and records them as dpkg would.
make_sysroot() {
  local sysroot=$2 archives=$PORTABLE/apt-$1/archives libraries key deb link
  mapfile -t libraries < <(grep -h -- '-dev$' "$ROOT"/scripts/packages/{build,package}.txt)
  key=$(dpkg-query --show libc6 "${libraries[@]}") # so that an upgrade of this machine renews it
  up_to_date "$sysroot" "$key" && return
  rm -rf "$archives"
  private_apt "$1" install -y --download-only --no-install-recommends libc6-dev "${libraries[@]}"
  mkdir -p "$sysroot"/{usr/{bin,lib},var/lib/dpkg/info}
  ln -s usr/lib "$sysroot/lib"
  for deb in "$archives"/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar -xv --keep-directory-symlink -C "$sysroot" | sed 's|^\.||; s|/$||; /^$/d' \
      >"$sysroot/var/lib/dpkg/info/$(dpkg-deb --field "$deb" Package).list"
    printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb --field "$deb")" >>"$sysroot/var/lib/dpkg/status"
  done
  find "$sysroot" -lname '/*' | while read -r link; do ln -sfn "$sysroot$(readlink "$link")" "$link"; done
  ln -sf /usr/bin/flatc "$sysroot/usr/bin/flatc" # the build runs it
  echo "$key" >"$sysroot/made-for"
}

# build_curl FOLDER [CMAKE_OPTION...]: compiles Debian's libcurl with HTTP and HTTPS only. Debian's own binary would
# bring LDAP, SSH, RTMP and a second TLS library: a quarter of the package, and plug-ins loaded from the host.
build_curl() {
  local folder=$1 key source
  shift
  key=$(dpkg-query --show libcurl4-openssl-dev && declare -f build_curl)
  up_to_date "$folder" "$key" && return
  (cd "$folder" && private_apt source source curl)
  source=$(echo "$folder"/curl-*/)
  # The program asks for its calls under this version, as Debian's binary has them.
  echo 'CURL_OPENSSL_4 { global: curl_*; local: *; };' >"$folder/symbols"
  cmake -S "$source" -B "$folder/build" -G Ninja --log-level=ERROR -Wno-dev --no-warn-unused-cli "$@" \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_C_FLAGS="$(dpkg-buildflags --get CPPFLAGS) -fstack-protector-strong -w" \
    -DCMAKE_SHARED_LINKER_FLAGS="-s -Wl,-z,relro,--version-script=$folder/symbols" -DCMAKE_SKIP_RPATH=ON \
    -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON -DCURL_ZLIB=ON -DCURL_CA_{BUNDLE,PATH}=none -DPICKY_COMPILER=OFF \
    -D{BUILD_{CURL_EXE,TESTING},CURL_{USE_LIBPSL,USE_LIBSSH2,BROTLI,ZSTD},USE_{LIBIDN2,NGHTTP2}}=OFF >&2
  ninja -C "$folder/build" -j "${JOBS:-$(nproc)}" lib/libcurl.so >&2
  cp -L "$folder/build/lib/libcurl.so" "$folder/libcurl.so.4"
  cp "$source/debian/copyright" "$folder"
  dpkg-parsechangelog -l "$source/debian/changelog" -S Version >"$folder/version"
  rm -rf "$source" "$folder/build"
  echo "$key" >"$folder/made-for"
}
