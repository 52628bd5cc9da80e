{{/*
A run's workers. The chart does not make this object: `staff` in pod.sh does, while the run goes on. Kubernetes fills
in each $(VARIABLE) when that container starts, and the script fills in the count.
*/}}
{{- define "markproof.workers" -}}
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: $(RUN_NAME)-workers
  labels: {{- include "markproof.labels" . | nindent 4 }}
  ownerReferences:
    - {apiVersion: v1, kind: Pod, name: $(POD_NAME), uid: $(POD_UID)}
spec:
  replicas: WORKER_COUNT
  selector:
    matchLabels: {markproof/coordinator: $(POD_UID)}
  template:
    metadata:
      labels:
        {{- include "markproof.labels" . | nindent 8 }}
        app.kubernetes.io/component: worker
        markproof/run: $(RUN_NAME)
        markproof/coordinator: $(POD_UID)
    spec:
      {{- include "markproof.pod" . | nindent 6 }}
      priorityClassName: {{ include "markproof.workerPriority" . | quote }}
      terminationGracePeriodSeconds: 10
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {markproof/coordinator: $(POD_UID)}
      containers:
        - name: markproof
          {{- include "markproof.container" . | nindent 10 }}
          # It needs no probe: the coordinator passes over a worker while it is silent.
          command: [bash, /config/pod.sh, work]
          env:
            {{- include "markproof.jobVariables" . | nindent 12 }}
            - {name: RUN_NAME, value: $(RUN_NAME)}
            - {name: COORDINATOR, value: $(POD_IP)}
            - {name: WORKER_JOBS, value: {{ int64 .Values.workers.jobs | quote }}}
          resources: {{ toJson .Values.resources }}
          volumeMounts: {{- include "markproof.jobMounts" . | nindent 12 }}
      volumes: {{- include "markproof.jobVolumes" . | nindent 8 }}
{{- end }}

{{/* `helm upgrade --reuse-values` leaves out the keys that an earlier chart lacked, so their defaults are here too. */}}
{{- define "markproof.makesWorkerPriority" -}}
{{ if and (dig "priorityClass" "create" true .Values.workers) (not (dig "priorityClass" "name" "" .Values.workers)) }}true{{ end }}
{{- end }}

{{- define "markproof.workerPriority" -}}
{{- if include "markproof.makesWorkerPriority" . -}}
{{ .Release.Namespace }}.{{ include "markproof.name" . }}-workers
{{- else -}}
{{ dig "priorityClass" "name" "" .Values.workers }}
{{- end -}}
{{- end }}
