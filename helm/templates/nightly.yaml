apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "markproof.name" . }}-nightly
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec:
  schedule: {{ quote .Values.nightly.schedule }}
  timeZone: {{ quote .Values.nightly.timeZone }}
  suspend: {{ .Values.nightly.suspend }}
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 7
  jobTemplate:
    metadata:
      labels: {{- include "markproof.labels" . | nindent 8 }}
    spec: {{- include "markproof.run" (dict "top" . "rerunOf" "") | nindent 6 }}
