#!/bin/bash
# What each pod of a run does. Pod 0 is the coordinator, and the others are its workers.
#
# Exit 0, 1 and 2 are markproof's verdicts and end the Job. Exit 143, a pod that was told to stop, and exit 3, a worker
# that gave up, are retried.
set -euo pipefail
readonly runs=/runs folder=/runs/$RUN_NAME secret=/tmp/secret

# Runs a command, and passes a request to stop on to it. Sets `status`.
supervise() {
  "$@" &
  local child=$!
  trap 'kill -TERM $child; wait $child || true; exit 143' TERM
  status=0
  wait "$child" || status=$?
  trap 'exit 143' TERM
}

# Deletes all but the newest runs. It spares the last complete pass, the run being rerun and runs that may be going on.
prune() {
  local old spared
  spared=" $folder $(readlink -f $runs/latest) ${1:-} "
  find $runs -mindepth 2 -maxdepth 2 -name run.db ! -path "$folder/*" -printf '%T@ %h\n' | sort -rn |
    tail -n "+$KEEP_RUNS" | while read -r _ old; do
    [[ $spared != *" $old "* ]] || continue
    [[ -e $old/summary.json || -z $(find "$old/run.db" -mtime -1) ]] || continue
    echo "deleting the old run ${old##*/}" >&2
    rm -rf "$old"
  done
}

# The baseline as this pass leaves it. markproof writes one only after a complete pass.
write_baseline() {
  local draft=/tmp/baseline.json action=--init verdict=0
  [[ -z $BASELINE ]] || { cat "$BASELINE" >$draft && action=--lower; }
  local before
  before=$(stat -c %i $draft 2>/dev/null || true)
  markproof report "$folder" --baseline=$draft $action --shrink-steps=0 --max-findings=0 --out=/tmp/report \
    >/dev/null 2>/tmp/report.log || verdict=$?
  if ((verdict == 0)) || [[ $verdict == 1 && $(stat -c %i $draft 2>/dev/null) != "$before" ]]; then
    cp $draft "$folder/.baseline" && mv "$folder/.baseline" "$folder/baseline.json"
  else
    echo "this run does not lower the baseline: $(tail -n 1 /tmp/report.log)" >&2
  fi
}

coordinate() {
  local source='' flags=("$JOB")
  mkdir -p "$folder"
  if [[ -n $RERUN_OF ]]; then
    # `latest` may move while this run goes on, and a replaced coordinator must rerun the same cases.
    [[ -L $folder/rerun-of ]] || ln -s "$(readlink -f "$runs/$RERUN_OF")" "$folder/rerun-of"
    source=$(readlink "$folder/rerun-of")
    flags=("--rerun=$source")
  else
    # Even if empty, so that the run and write_baseline use the same one, whatever the job file names.
    flags+=(--baseline "$BASELINE")
  fi
  prune "$source"
  supervise markproof coordinator "${flags[@]}" "${shared[@]}" --bind=tcp://0.0.0.0:5555 --metrics=0.0.0.0:9100 \
    --out="$folder" --resume "$@"
  if ((status < 2)) && [[ -z $RERUN_OF ]] && grep -Eq '"complete": ?true' "$folder/summary.json"; then
    write_baseline || echo "cannot write the baseline" >&2
    ln -sfn "$RUN_NAME" $runs/latest || true
  fi
  exit "$status"
}

work() {
  supervise markproof worker "${shared[@]}" --job="$JOB" --connect="tcp://$RUN_NAME-0.$SERVICE:5555" \
    --jobs="$WORKER_JOBS"
  exit $((status == 0 ? 0 : 3))
}

# A worker needs no probe: it exits when it loses its coordinator, and is passed over while it is silent.
probe() {
  ((JOB_COMPLETION_INDEX == 0)) || exit 0
  # Once the coordinator has ended, only the baseline is left to write.
  [[ $1 != healthz || ! -e $folder/metrics.prom ]] || exit 0
  exec 3<>/dev/tcp/127.0.0.1/9100
  printf 'GET /%s HTTP/1.0\r\n\r\n' "$1" >&3
  read -r _ code _ <&3
  exit $((code == 200 ? 0 : 1))
}

[[ ${1:-} != probe ]] || probe "$2"

trap 'exit 143' TERM
# Trouble in this script must not pass for exit 1, which means findings.
set -E
trap 'exit 3' ERR
# Each run has a secret of its own, so a worker cannot stray into another run whose pod got a recycled address.
(umask 077 && { cat /secret/secret && echo " $RUN_NAME"; } >$secret)
(($(wc -c </secret/secret) >= 16)) || { echo "the Secret's key \`secret\` is shorter than 16 bytes" >&2 && exit 2; }
shared=("--secret-file=$secret" ${CODEC:+"--codec=$CODEC"})
if ((JOB_COMPLETION_INDEX == 0)); then coordinate "$@"; else work; fi
