{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "markproof.name" . }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "markproof.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 5555}]
      from:
        - podSelector:
            matchLabels: {{- include "markproof.selector" . | nindent 14 }}
    {{- with .Values.networkPolicy.metricsFrom }}
    - ports: [{port: 9100}]
      from: {{ toJson . }}
    {{- end }}
  egress:
    - ports: [{port: 5555}]
      to:
        - podSelector:
            matchLabels: {{- include "markproof.coordinatorSelector" . | nindent 14 }}
---
# Only a coordinator may reach further: the API server, whose address is not known here, and the Pushgateway, whose
# port is not either.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "markproof.name" . }}-coordinator
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "markproof.coordinatorSelector" . | nindent 6 }}
  policyTypes: [Egress]
  egress:
    {{- if .Values.metrics.pushgateway }}
    - {}
    {{- else }}
    - ports:
        {{- range .Values.networkPolicy.apiPorts | default (list 443 6443 8443) }}
        - port: {{ int64 . }}
        {{- end }}
    {{- end }}
{{- end }}
