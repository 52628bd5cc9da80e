# Gives each run's coordinator the name RUN-0.SERVICE.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "markproof.name" . }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "markproof.coordinatorSelector" . | nindent 4 }}
  ports:
    - {name: work, port: 5555}
    - {name: metrics, port: 9100}
{{- if .Values.networkPolicy.enabled }}
---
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
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 5555}]
      to:
        - podSelector:
            matchLabels: {{- include "markproof.coordinatorSelector" . | nindent 14 }}
{{- if .Values.metrics.pushgateway }}
---
# Only a coordinator may reach further, since the Pushgateway's pods and port are not known here.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "markproof.name" . }}-push
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "markproof.coordinatorSelector" . | nindent 6 }}
  policyTypes: [Egress]
  egress: [{}]
{{- end }}
{{- end }}
