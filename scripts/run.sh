# shellcheck shell=bash
# Build markproof and run it with the given arguments; with none, run the gate
build markproof_cli
(($#)) || set -- check
exec "$BUILD/markproof" "$@"
