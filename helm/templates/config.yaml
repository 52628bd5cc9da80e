{{- $name := include "markproof.name" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
data:
  pod.sh: | {{- .Files.Get "files/pod.sh" | nindent 4 }}
  baseline.json: {{ toJson .Values.job.baseline }}
  {{- with .Values.job.file }}
  {{ include "markproof.jobFile" $ | quote }}: {{ toJson . }}
  {{- end }}
{{- if not .Values.secret.existing }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
data:
  {{- /* An upgrade keeps the secret, or pods that start later could not join a run that is going on. */}}
  secret: {{ lookup "v1" "Secret" .Release.Namespace $name | dig "data" "secret" (randAlphaNum 48 | b64enc) }}
{{- end }}
