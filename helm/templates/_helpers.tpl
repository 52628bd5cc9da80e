{{/* Short enough that a nightly Job's name, NAME-nightly-MINUTE, fits in 63 characters. */}}
{{- define "markproof.name" -}}
{{- $name := ternary .Release.Name (printf "%s-markproof" .Release.Name) (contains "markproof" .Release.Name) | replace "." "-" -}}
{{- if gt (len $name) 40 -}}{{- $name = printf "%s-%s" (trunc 33 $name) (sha256sum $name | trunc 6) -}}{{- end -}}
{{- $name -}}
{{- end }}

{{/* The label `release` of the metrics. */}}
{{- define "markproof.release" -}}
{{ .Release.Namespace }}.{{ .Release.Name }}
{{- end }}

{{- define "markproof.selector" -}}
app.kubernetes.io/name: markproof
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "markproof.coordinatorSelector" -}}
{{ include "markproof.selector" . }}
app.kubernetes.io/component: coordinator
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
{{- end }}

{{/* A ReadWriteOnce volume is on one node at a time, so the few pods that mount it must be there together. */}}
{{- define "markproof.besideTheVolume" -}}
{{- if eq .Values.storage.accessMode "ReadWriteOnce" -}}
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- include "markproof.selector" . | nindent 12 }}
          matchExpressions:
            - {key: app.kubernetes.io/component, operator: In, values: [coordinator, reader]}
{{- end }}
{{- end }}

{{/* What every container has. */}}
{{- define "markproof.container" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
image: {{ printf "%s:%v" .Values.image.repository (ternary $tag (int64 $tag) (kindIs "string" $tag)) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
