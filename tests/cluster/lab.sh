#!/bin/bash
# A Kubernetes cluster of two nodes inside private network, mount, pid, uts, ipc and cgroup namespaces. Needs root.
# Within those, each node has a network, mounts and cgroups of its own, and a cable to the control plane's bridge.
#
#   LAB_DIR=DIR LAB_TOOLS=BIN lab.sh up | exec COMMAND... | down
#
# BIN holds the Kubernetes programs and etcd. DIR/images/*.tar are imported; one is localhost/pause:1. The
# cluster has no route out, and ends by itself after LAB_TTL seconds.
set -euo pipefail
self=$(realpath "$0")
state=$(realpath "${LAB_DIR:?}")/state
# Node N is at 10.0.0.1N, and its pods are in 10.244.N.0/24. There is no kube-proxy, since the chart has no Service:
# the API server simply has the address that pods expect it at.
readonly hub=10.0.0.1 api=10.96.0.1 services=10.96.0.0/24 nodes=(1 2)
export PATH=${LAB_TOOLS:?}:/usr/sbin:/usr/bin:/sbin:/bin KUBECONFIG=$state/kubeconfig

await() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "lab: timed out on $*" >&2 && return 1; }
    sleep 0.5
  done
}

daemon() { "$@" >"$state/log/$1${number:-}.log" 2>&1 & }

# A child of our own cgroup in each hierarchy, so that the limits that we are under still apply.
make_cgroups() {
  local controller path parent child file
  [[ -d /sys/fs/cgroup/memory ]] || { echo "lab: only hosts with cgroup v1 are supported" >&2 && exit 2; }
  while IFS=: read -r _ controller path; do
    controller=${controller#name=}
    controller=${controller:-unified}
    parent=/sys/fs/cgroup/$controller${path%/}
    child=$parent/markproof-lab.$$
    mkdir "$child"
    echo "$controller $child" >>"$state/cgroups"
    [[ $controller != cpuset ]] || for file in cpus mems; do cat "$parent/cpuset.$file" >"$child/cpuset.$file"; done
  done </proc/self/cgroup
}

own_folders() {
  mount -t tmpfs tmpfs /run
  mkdir -p "$1/varlib" "$1/varlog"
  mount --bind "$1/varlib" /var/lib
  mount --bind "$1/varlog" /var/log
}

# From here on nothing of the host can be changed: only our cgroups are visible, and sysctls are read-only but for net/.
isolate() {
  local controller child setting stand_in
  hostname lab
  ip link set lo up
  own_folders .
  echo "nameserver 127.0.0.1" >resolv.conf && mount --bind resolv.conf /etc/resolv.conf
  echo '127.0.0.1 localhost lab' >hosts && mount --bind hosts /etc/hosts
  while read -r controller child; do mount --bind --mkdir "$child" "/run/cg/$controller"; done <cgroups
  umount -R /sys/fs/cgroup
  mount -t sysfs sysfs /sys
  mount -o remount,bind,ro /sys
  mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r controller _; do mount --move --mkdir "/run/cg/$controller" "/sys/fs/cgroup/$controller"; done <cgroups
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
  # The kubelet insists on these values, so plain files stand in for them.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    stand_in=$(mktemp -p /run)
    echo "${setting#*=}" >"$stand_in"
    [[ ! -e /proc/sys/${setting%=*} ]] || mount --bind "$stand_in" "/proc/sys/${setting%=*}"
  done
  [[ ! -w /proc/sys/vm/swappiness ]]
}

start_network() {
  ip link add hub type bridge
  ip address add $hub/24 dev hub
  ip address add $api/32 dev hub
  ip link set hub up
  sysctl -qw net.ipv4.ip_forward=1
}

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  openssl genrsa -out accounts.key 2048 2>/dev/null
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=lab -addext subjectAltName=IP:$api \
    -keyout tls.key -out tls.crt 2>/dev/null
  kubectl config set-cluster lab --server=https://$api --certificate-authority=tls.crt --embed-certs
  kubectl config set-credentials admin --token="$token"
  kubectl config set-context lab --cluster=lab --user=admin
  kubectl config use-context lab
  daemon etcd --data-dir /run/etcd --listen-client-urls http://127.0.0.1:2379 \
    --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380
  daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=$api --secure-port=443 --advertise-address=$hub \
    --endpoint-reconciler-type=none --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv \
    --authorization-mode=RBAC --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key \
    --service-account-issuer=https://kubernetes.default.svc --service-cluster-ip-range=$services \
    --kubelet-preferred-address-types=InternalIP
  await 120 kubectl get --raw /readyz
  daemon kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 \
    --service-account-private-key-file=accounts.key --root-ca-file=tls.crt --flex-volume-plugin-dir=/run/flex
  daemon kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0
  await 120 kubectl get serviceaccount default
}

add_node() {
  local hierarchy file
  # Each kubelet removes the cgroups of pods that it does not know.
  for hierarchy in /sys/fs/cgroup/*; do
    mkdir "$hierarchy/node$1"
    [[ $hierarchy != */cpuset ]] || for file in cpus mems; do cat "$hierarchy/cpuset.$file" >"$hierarchy/node$1/cpuset.$file"; done
  done
  unshare --net --mount --uts "$self" _node "$1" >"$state/log/node$1.log" 2>&1 &
  await 30 test -d "node$1"
  ip link add "cable$1" master hub up type veth peer name eth0 netns $!
  ip route add "10.244.$1.0/24" via "10.0.0.1$1"
}

join_network() {
  ip link set lo up
  await 30 ip link set eth0 up
  ip address add "10.0.0.1$number/24" dev eth0
  ip route add default via $hub
  sysctl -qw net.ipv4.ip_forward=1
}

start_containerd() {
  local image
  mkdir cni
  cat >cni/10-lab.conflist <<END
{"cniVersion": "1.0.0", "name": "lab", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
 "hairpinMode": true, "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.$number.0/24"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
  cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:1"
restrict_oom_score_adj = true
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$PWD/cni"}
END
  daemon containerd --config containerd.toml
  await 60 ctr version
  for image in "$state"/../images/*.tar; do ctr -n k8s.io images import "$image"; done
}

# The kubelet takes anyone's requests, which is fit only for this closed network.
start_kubelet() {
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 10.0.0.1$number
cgroupRoot: /node$number
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
protectKernelDefaults: true
oomScoreAdj: 0
resolvConf: ""
volumePluginDir: /run/flex
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
END
  daemon kubelet --config=kubelet.yaml --kubeconfig="$KUBECONFIG" --node-ip="10.0.0.1$number"
}

first_process() { pgrep -P "$(<"$state/pid")"; }

case ${1:-} in
up)
  [[ ! -e $state/cgroups ]] || { echo "lab: already up" >&2 && exit 2; }
  rm -rf "$state"
  mkdir -p "$state/log"
  make_cgroups
  setsid "$self" _enter </dev/null >"$state/log/lab.log" 2>&1 &
  await 400 test -e "$state/ready" -o -e "$state/failed"
  [[ -e $state/ready ]] || { cat "$state/log/lab.log" >&2 && exit 1; }
  ;;
_enter)
  echo $$ >"$state/pid"
  while read -r _ child; do echo $$ >"$child/cgroup.procs"; done <"$state/cgroups"
  exec env -i LAB_DIR="${state%/*}" LAB_TOOLS="$LAB_TOOLS" LAB_TTL="${LAB_TTL:-2400}" HOME="$state" \
    unshare --net --mount --pid --uts --ipc --cgroup --fork --kill-child --mount-proc "$self" _init
  ;;
_init)
  (($$ == 1))
  cd "$state"
  trap 'touch failed' EXIT
  isolate
  start_network
  start_control_plane
  for each in "${nodes[@]}"; do add_node "$each"; done
  for each in "${nodes[@]}"; do await 300 kubectl wait --for=condition=Ready "node/node$each" --timeout=0; done
  trap - EXIT
  touch ready
  sleep "$LAB_TTL" &
  wait $!
  ;;
_node)
  number=$2
  mkdir "node$number"
  cd "node$number"
  hostname "node$number"
  own_folders .
  mount --make-rshared /
  join_network
  start_containerd
  start_kubelet
  wait
  ;;
exec)
  exec nsenter -t "$(first_process)" -n -m -p -u -i --wd="$PWD" \
    env -i PATH="$PATH" HOME="$state" KUBECONFIG="$KUBECONFIG" "${@:2}"
  ;;
down)
  [[ -e $state/cgroups ]] || exit 0
  # Ending our pid 1 ends all in the namespaces; their mounts, links and firewall rules go with it.
  if [[ -e $state/pid ]] && grep -qs markproof-lab "/proc/$(<"$state/pid")/cgroup"; then
    kill -KILL "$(first_process)"
    await 60 test ! -e "/proc/$(<"$state/pid")/ns/mnt"
  fi
  while read -r _ child; do [[ ! -d $child ]] || await 30 find "$child" -depth -type d -delete; done <"$state/cgroups"
  rm "$state/cgroups"
  ;;
*) echo "usage: lab.sh up | exec COMMAND... | down" >&2 && exit 2 ;;
esac
