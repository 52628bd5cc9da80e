{{- $name := include "markproof.name" . }}
{{- $labels := include "markproof.labels" . | fromYaml }}
{{- if .Values.metrics.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) .Values.metrics.podMonitor.labels $labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "markproof.coordinatorSelector" . | nindent 6 }}
  podMetricsEndpoints:
    - {port: metrics, interval: {{ .Values.metrics.podMonitor.interval }}}
{{- end }}
{{- if .Values.metrics.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) .Values.metrics.prometheusRule.labels $labels | toJson }}
{{- /* Each release's rules look at its own runs only. */}}
spec: {{- .Files.Get "files/alerts.yaml" | replace `release=~".*"` (printf "release=%q" (include "markproof.release" .)) | nindent 2 }}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{ merge (dict) .Values.metrics.dashboard.labels $labels | toJson }}
data:
  markproof.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
