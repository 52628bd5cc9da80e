image:
  repository: markproof
  tag: "" # the chart's appVersion if empty
  pullPolicy: IfNotPresent
  pullSecrets: []

job:
  # A shipped job, or the path of a job file in the image. With `file`, the name that the file gets.
  name: nightly
  # The text of a job file: --set-file job.file=markproof.toml
  file: ""
  # As for --codec, if the job does not name it: cmark-gfm, /codec/codec.mjs...
  codec: ""
  # The text of the baseline: --set-file job.baseline=baseline.json
  baseline: ""
  # Or its path in the image, if it is over 1 MB. A baseline that the job file names is not used.
  baselinePath: ""
  # More flags for the coordinator of a full run.
  args: []

workers:
  count: 4 # pods; `runs.sh scale` changes it for a run that is going on
  jobs: 1 # processes in each; request as many CPUs
  # Workers have a lower priority than other pods, so that a coordinator can always be scheduled. The chart makes that
  # class, which needs the right to make objects outside the namespace. Without that right, name a class that exists,
  # or set `create` to false.
  priorityClass: {create: true, name: ""}

coordinator:
  # Where it differs from `resources`.
  resources:
    requests: {cpu: 100m}

nightly:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  suspend: false

# One more run, made when the chart is rendered with a name here. runs.sh sets these.
onDemand:
  name: ""
  rerunOf: "" # a run's name, or `latest`; empty for a full run

# A run that takes longer fails. Until then it waits for workers, however long they are away.
deadlineSeconds: 82800
# How often a run's coordinator may crash before the run fails. Evicted and deleted pods do not count.
retries: 10
# Finished Jobs, and their logs, are deleted after this long. Their folders stay.
keepJobsSeconds: 604800

storage:
  existingClaim: ""
  className: null # the cluster's default; "" binds to a volume that has no class
  # Only coordinators mount the volume. With ReadWriteOnce, those of runs that overlap share a node.
  accessMode: ReadWriteOnce
  size: 20Gi
  keepRuns: 30

secret:
  existing: "" # a Secret with the key `secret`; if empty, one is generated once

metrics:
  # Where a run leaves its final metrics. The dashboard's history and three of the alerts need it.
  pushgateway: ""
  podMonitor: {enabled: false, interval: 15s, labels: {}}
  prometheusRule: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

networkPolicy:
  enabled: true
  # Who may scrape the coordinator.
  metricsFrom:
    - namespaceSelector: {}
  # The ports at which a coordinator's pod may reach the API server: `kubectl get endpointslices -n default` shows it.
  apiPorts: [443, 6443, 8443]

# For each pod. Keep the memory limit above workers.jobs times the job's limit for a codec, 2 GiB by default, so that a
# runaway case is a finding and not a lost pod.
resources:
  requests: {cpu: 1, memory: 256Mi}
  limits: {memory: 3Gi}

nodeSelector: {}
tolerations: []
