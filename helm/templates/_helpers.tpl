{{/* Short enough that a pod's host name, NAME-nightly-MINUTE-INDEX, fits in 63 characters. */}}
{{- define "markproof.name" -}}
{{- $name := ternary .Release.Name (printf "%s-markproof" .Release.Name) (contains "markproof" .Release.Name) | replace "." "-" -}}
{{- if gt (len $name) 40 -}}{{- $name = printf "%s-%s" (trunc 33 $name) (sha256sum $name | trunc 6) -}}{{- end -}}
{{- $name -}}
{{- end }}

{{- define "markproof.selector" -}}
app.kubernetes.io/name: markproof
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "markproof.coordinatorSelector" -}}
{{ include "markproof.selector" . }}
batch.kubernetes.io/job-completion-index: "0"
{{- end }}

{{- define "markproof.labels" -}}
{{ include "markproof.selector" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{- define "markproof.claim" -}}
{{ .Values.storage.existingClaim | default (include "markproof.name" .) }}
{{- end }}

{{- define "markproof.jobFile" -}}
{{ .Values.job.name | base | trimSuffix ".toml" }}.toml
{{- end }}

{{/* What every pod of the release has. */}}
{{- define "markproof.pod" -}}
restartPolicy: Never
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- if eq .Values.storage.accessMode "ReadWriteOnce" }}
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- include "markproof.selector" . | nindent 12 }}
{{- end }}
{{- end }}

{{/* What every container has. */}}
{{- define "markproof.container" -}}
name: markproof
{{- $tag := .Values.image.tag | default .Chart.AppVersion }}
image: {{ printf "%s:%v" .Values.image.repository (ternary $tag (int64 $tag) (kindIs "string" $tag)) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
