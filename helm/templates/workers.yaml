{{- $name := include "markproof.name" . }}
# What lets a run start and end its workers. Only the container `staff` gets the token, and it runs no codec.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
rules:
  - {apiGroups: [apps], resources: [replicasets], verbs: [get, create, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
{{- if include "markproof.makesWorkerPriority" . }}
---
# Below every ordinary pod, so that a coordinator takes a worker's place if there is no other. It is above the cluster
# autoscaler's cutoff of -10, so waiting workers still get new nodes.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: {{ include "markproof.workerPriority" . }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
value: -1
preemptionPolicy: Never
description: Workers of markproof, which give way to any other pod.
{{- end }}
