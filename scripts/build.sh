# shellcheck shell=bash
# Build everything, or the given Ninja targets
build "$@"
