{{- if and .Values.onDemand.name .Values.onDemand.reader }}
# Gives runs.sh a way into the volume, for an hour at most.
apiVersion: v1
kind: Pod
metadata:
  name: {{ quote .Values.onDemand.name }}
  labels:
    {{- include "markproof.labels" . | nindent 4 }}
    app.kubernetes.io/component: reader
spec:
  {{- include "markproof.pod" . | nindent 2 }}
  {{- include "markproof.besideTheVolume" . | nindent 2 }}
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers:
    - name: markproof
      {{- include "markproof.container" . | nindent 6 }}
      command: [sleep, "3600"]
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 256Mi}
      volumeMounts: [{name: runs, mountPath: /runs, readOnly: true}]
  volumes:
    - name: runs
      persistentVolumeClaim: {claimName: {{ include "markproof.claim" . | quote }}}
{{- else if .Values.onDemand.name }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ quote .Values.onDemand.name }}
  labels: {{- include "markproof.labels" . | nindent 4 }}
spec: {{- include "markproof.run" (dict "top" . "rerunOf" .Values.onDemand.rerunOf) | nindent 2 }}
{{- end }}
