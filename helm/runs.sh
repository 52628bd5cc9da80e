#!/usr/bin/env bash
# Starts on-demand runs of an installed release, and fetches what runs leave on its volume. Needs helm and kubectl.
set -euo pipefail
chart=$(dirname "$(realpath "$0")")

usage() {
  cat >&2 <<'END'
usage: runs.sh [-n NAMESPACE] RELEASE COMMAND
  start NAME [HELM_FLAG...]       a full run; add --set image.tag=TAG for another image
  rerun NAME RUN [HELM_FLAG...]   the failing cases of RUN
  scale RUN COUNT                 change the number of workers of a run that is going on
  list                            the runs on the volume, newest first
  fetch RUN [DIR]                 copy RUN's folder to DIR (default: ./RUN)
RUN is the name of a run's Job, or `latest` for the last complete pass.
END
  exit 2
}

namespace=()
if [[ ${1:-} == -n && $# -gt 1 ]]; then
  namespace=(--namespace "$2")
  shift 2
fi
(($# >= 2)) || usage
release=$1 command=$2
shift 2

# create NAME HELM_FLAG...: makes the chart's on-demand object, with the values that the release has.
create() {
  local values
  values=$(helm "${namespace[@]}" get values --all --output yaml "$release")
  helm "${namespace[@]}" template "$release" "$chart" --values - --show-only templates/on-demand.yaml \
    --set-string "onDemand.name=$1" "${@:2}" <<<"$values" | kubectl "${namespace[@]}" create --filename - >&2
}

open_volume() {
  reader=markproof-reader-$RANDOM$RANDOM
  trap 'kubectl "${namespace[@]}" delete pod "$reader" --ignore-not-found >/dev/null' EXIT
  create "$reader" --set onDemand.reader=true 2>&1 | sed '/ created$/d' >&2
  kubectl "${namespace[@]}" wait --for=condition=Ready --timeout=5m "pod/$reader" >/dev/null
}

in_volume() { kubectl "${namespace[@]}" exec "$reader" -- "$@"; }

fetch() {
  local run=$1 target=${2:-$1}
  [[ $run =~ ^[a-z0-9][-a-z0-9]*$ ]] || usage
  # An older baseline.json in the folder would pass for this run's.
  [[ ! -e $target || -z $(ls -A "$target") ]] || { echo "runs.sh: $target is not empty" >&2 && exit 2; }
  open_volume
  if ! in_volume test -f "/runs/$run/summary.json" 2>/dev/null; then
    echo "runs.sh: there is no finished run $run, so no report and no baseline" >&2
    exit 2
  fi
  mkdir -p "$target"
  in_volume tar -C "/runs/$run/" --exclude=rerun-of -cz . | tar -C "$target" --no-same-owner -xz
  ls -d "$target"/*
}

scale() {
  [[ $2 =~ ^(0|[1-9][0-9]{0,4})$ ]] || usage
  # A coordinator that starts later takes the count from its Job.
  kubectl "${namespace[@]}" annotate --overwrite "job/$1" "markproof/workers=$2" >/dev/null
  kubectl "${namespace[@]}" scale "replicaset/$1-workers" --replicas="$2" >&2
}

case $command:$# in
start:0 | rerun:[01]) usage ;;
start:*) create "$1" --set-string onDemand.rerunOf= "${@:2}" ;;
rerun:*) create "$1" --set-string "onDemand.rerunOf=$2" "${@:3}" ;;
scale:2) scale "$@" ;;
list:0) open_volume && in_volume ls -1t -I lost+found /runs ;;
fetch:[12]) fetch "$@" ;;
*) usage ;;
esac
