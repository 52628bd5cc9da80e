# shellcheck shell=bash
# Build the Debian packages markproof and libmarkproof-dev into build/packages
need_packages dpkg-dev file
build markproof_cli
rm -rf "$BUILD/packages"
cpack --config "$BUILD/CPackConfig.cmake" -B "$BUILD/packages" >&2
ls "$BUILD"/packages/*.deb
