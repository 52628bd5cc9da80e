#!/bin/bash
# What the containers of a run do: pod.sh prepare | staff | coordinate [FLAG...] | work
#
# The coordinator's pod has the first three. Only `coordinate` and `work` run the codec, so they get no API token, and
# of the volume only the run's own folder or nothing.
#
# Exit 0, 1 and 2 of `coordinate` are markproof's verdicts and end the Job. Exit 143, for a pod that was told to stop,
# and exit 3, for trouble in this script, are tried again.
set -Eeuo pipefail
trap 'exit 143' TERM
trap 'exit 3' ERR
folder=/runs/$RUN_NAME

# Runs a command, and passes a request to stop on to it.
supervise() {
  local status=0
  "$@" &
  trap 'kill -TERM $!; wait $! || true; exit 143' TERM
  wait $! || status=$?
  exit "$status"
}

# An address as a URL has it.
host() { if [[ $1 == *:* ]]; then echo "[$1]"; else echo "$1"; fi; }

rotate() { markproof rotate "$folder" --keep="$KEEP_RUNS" || true; }

prepare() {
  mkdir -p "$folder"
  # A copy, since `latest` may move while this run goes on, and a replaced coordinator must rerun the same cases.
  if [[ -n $RERUN_OF && ! -d $folder/rerun-of && -f /runs/$RERUN_OF/run.db ]]; then
    rm -rf "$folder/.rerun-of"
    mkdir "$folder/.rerun-of"
    cp "$(realpath "/runs/$RERUN_OF")"/run.db* "$folder/.rerun-of"
    mv "$folder/.rerun-of" "$folder/rerun-of"
  fi
  rotate
}

# api METHOD GROUP RESOURCE [CURL_FLAG...]: gives the HTTP status, and leaves the answer in /tmp/answer.
api() {
  : >/tmp/answer
  curl --silent --show-error --max-time 10 --noproxy '*' --cacert /api/ca.crt --output /tmp/answer \
    --write-out '%{http_code}' --header @<(echo "Authorization: Bearer $(</api/token)") --request "$1" "${@:4}" \
    "https://$(host "$KUBERNETES_SERVICE_HOST"):$KUBERNETES_SERVICE_PORT/apis/$2/v1/namespaces/$NAMESPACE/$3" || true
}

hire() {
  local count=$WORKER_COUNT
  # `runs.sh scale` notes its count on the Job, so that it outlives this pod.
  [[ $(api GET batch "jobs/$RUN_NAME") == 200 ]] || return 1
  [[ ! $(</tmp/answer) =~ \"markproof/workers\":\ ?\"([0-9]+)\" ]] || count=${BASH_REMATCH[1]}
  [[ $(api POST apps replicasets --header 'Content-Type: application/json' \
    --data-binary "${WORKERS/\"WORKER_COUNT\"/$count}") == 201 ]] && echo "asked for $count workers"
}

dismiss() {
  local _
  for _ in {1..10}; do
    [[ ! $(api DELETE apps "replicasets/$RUN_NAME-workers") =~ ^(20.|404)$ ]] || return 0
    sleep 2
  done
  echo "cannot end the workers: $(</tmp/answer)" >&2
}

# Keeps a ReplicaSet of workers for as long as the coordinator runs. A Job would not do: it waits longer after each pod
# that is evicted, up to ten minutes. The ReplicaSet belongs to this pod, so it also goes if the node does.
staff() {
  trap 'dismiss; rotate; exit 0' TERM
  while :; do
    if [[ $(api GET apps "replicasets/$RUN_NAME-workers") == 404 ]]; then
      hire || echo "cannot start the workers: $(</tmp/answer)" >&2
    elif [[ ! -s /tmp/answer ]] || grep -Eq '"kind": ?"Status"' /tmp/answer; then
      echo "cannot look for the workers: $(</tmp/answer)" >&2
    elif ! grep -q "$POD_UID" /tmp/answer; then
      # They are an earlier coordinator's, and know only its address.
      dismiss
    fi
    sleep 10 &
    wait $!
  done
}

# Each run has a secret of its own, so a worker cannot stray into another run whose pod got a recycled address.
common_flags() {
  (($(wc -c </secret/secret) >= 16)) || { echo "the Secret's key \`secret\` is shorter than 16 bytes" >&2 && exit 2; }
  (umask 077 && { cat /secret/secret && echo " $RUN_NAME"; } >/tmp/secret)
  flags=(--secret-file=/tmp/secret ${CODEC:+"--codec=$CODEC"})
  # Only the run's deadline ends the wait for the other side.
  [[ " $*" == *" --give-up="* ]] || flags+=("--give-up=$DEADLINE_SECONDS")
}

coordinate() {
  local folder=/runs/own any=0.0.0.0
  [[ $POD_IP != *:* ]] || any='[::]'
  common_flags "$@"
  if [[ -z $RERUN_OF ]]; then
    # Even if it is empty, so that a baseline that the job file names is not used.
    flags+=("$JOB" --baseline "$BASELINE")
  else
    [[ -d $folder/rerun-of ]] || { echo "there is no run $RERUN_OF to rerun" >&2 && exit 2; }
    flags+=("--rerun=$folder/rerun-of")
  fi
  supervise markproof coordinator "${flags[@]}" --bind="tcp://$any:5555" --metrics="$any:9100" --out="$folder" \
    --resume "$@"
}

work() {
  common_flags
  supervise markproof worker "${flags[@]}" --job="$JOB" --connect="tcp://$(host "$COORDINATOR"):5555" \
    --jobs="$WORKER_JOBS"
}

case $1 in
prepare) prepare ;;
staff) staff ;;
coordinate) coordinate "${@:2}" ;;
work) work ;;
esac
