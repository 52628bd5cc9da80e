{{/*
The spec of a run's Job. One indexed Job holds the coordinator (index 0) and its workers, so that runs share nothing and
Kubernetes itself ends the workers with the run. Takes (dict "top" $ "rerunOf" NAME).
*/}}
{{- define "markproof.run" -}}
{{- $rerunOf := .rerunOf -}}
{{- with .top -}}
{{- $name := include "markproof.name" . -}}
completionMode: Indexed
completions: {{ add1 .Values.workers.count }}
parallelism: {{ add1 .Values.workers.count }}
activeDeadlineSeconds: {{ int64 .Values.deadlineSeconds }}
ttlSecondsAfterFinished: {{ int64 .Values.keepJobsSeconds }}
backoffLimit: {{ int64 .Values.retries }}
podReplacementPolicy: Failed
successPolicy:
  rules:
    - succeededIndexes: "0"
podFailurePolicy:
  rules:
    - action: Ignore
      onPodConditions: [{type: DisruptionTarget, status: "True"}]
    - action: Ignore
      onExitCodes: {containerName: markproof, operator: In, values: [143]}
    - action: FailJob
      onExitCodes: {containerName: markproof, operator: In, values: [1, 2]}
template:
  metadata:
    labels: {{- include "markproof.labels" . | nindent 6 }}
  spec:
    {{- include "markproof.pod" . | nindent 4 }}
    subdomain: {{ $name }}
    containers:
      - {{- include "markproof.container" . | nindent 8 }}
        command: [bash, /config/pod.sh]
        args:
          - --linger=5
          {{- with .Values.metrics.pushgateway }}
          - {{ printf "--pushgateway=%s" . | quote }}
          {{- end }}
          {{- range ternary .Values.job.args (list) (empty $rerunOf) }}
          - {{ quote . }}
          {{- end }}
        env:
          - name: RUN_NAME
            valueFrom:
              fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
          - {name: SERVICE, value: {{ quote $name }}}
          - {name: JOB, value: {{ ternary .Values.job.name (printf "/config/%s" (include "markproof.jobFile" .)) (empty .Values.job.file) | quote }}}
          - {name: CODEC, value: {{ quote .Values.job.codec }}}
          - {name: BASELINE, value: {{ ternary .Values.job.baselinePath "/config/baseline.json" (empty .Values.job.baseline) | quote }}}
          - {name: RERUN_OF, value: {{ quote $rerunOf }}}
          - {name: WORKER_JOBS, value: {{ int64 .Values.workers.jobs | quote }}}
          - {name: KEEP_RUNS, value: {{ int64 .Values.storage.keepRuns | quote }}}
          - {name: HOME, value: /tmp}
        ports:
          - {name: work, containerPort: 5555}
          - {name: metrics, containerPort: 9100}
        startupProbe:
          exec: {command: [bash, /config/pod.sh, probe, healthz]}
          periodSeconds: 2
          timeoutSeconds: 5
          failureThreshold: 300
        livenessProbe:
          exec: {command: [bash, /config/pod.sh, probe, healthz]}
          periodSeconds: 30
          timeoutSeconds: 10
        readinessProbe:
          exec: {command: [bash, /config/pod.sh, probe, readyz]}
          timeoutSeconds: 5
        resources: {{ toJson .Values.resources }}
        volumeMounts:
          - {name: runs, mountPath: /runs}
          - {name: config, mountPath: /config, readOnly: true}
          - {name: secret, mountPath: /secret, readOnly: true}
          - {name: tmp, mountPath: /tmp}
    volumes:
      - name: runs
        persistentVolumeClaim: {claimName: {{ include "markproof.claim" . | quote }}}
      - name: config
        configMap: {name: {{ quote $name }}}
      - name: secret
        secret: {secretName: {{ .Values.secret.existing | default $name | quote }}, defaultMode: 288}
      - name: tmp
        emptyDir: {}
{{- end }}
{{- end }}
