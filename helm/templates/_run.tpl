{{/*
The spec of a run's Job. Its one pod is the coordinator, beside which a small container keeps the run's workers going.
Takes (dict "top" $ "rerunOf" NAME).
*/}}
{{- define "markproof.run" -}}
{{- $rerunOf := .rerunOf -}}
{{- with .top -}}
{{- $name := include "markproof.name" . -}}
activeDeadlineSeconds: {{ int64 .Values.deadlineSeconds }}
ttlSecondsAfterFinished: {{ int64 .Values.keepJobsSeconds }}
backoffLimit: {{ int64 .Values.retries }}
podReplacementPolicy: Failed
podFailurePolicy:
  rules:
    - action: Ignore
      onPodConditions: [{type: DisruptionTarget, status: "True"}]
    - action: FailJob
      onExitCodes: {containerName: markproof, operator: In, values: [1, 2]}
    - action: Ignore
      onExitCodes: {operator: In, values: [143]}
template:
  metadata:
    labels:
      {{- include "markproof.labels" . | nindent 6 }}
      app.kubernetes.io/component: coordinator
    annotations:
      kubectl.kubernetes.io/default-container: markproof
  spec:
    {{- include "markproof.pod" . | nindent 4 }}
    {{- include "markproof.besideTheVolume" . | nindent 4 }}
    restartPolicy: Never
    serviceAccountName: {{ quote $name }}
    # Time for `staff` to lower the baseline once the coordinator has ended.
    terminationGracePeriodSeconds: 600
    initContainers:
      - name: prepare
        {{- include "markproof.container" . | nindent 8 }}
        command: [bash, /config/pod.sh, prepare]
        env:
          {{- include "markproof.runName" . | nindent 10 }}
          - {name: RERUN_OF, value: {{ quote $rerunOf }}}
          - {name: KEEP_RUNS, value: {{ int64 .Values.storage.keepRuns | quote }}}
        resources: {{ include "markproof.helperResources" . }}
        volumeMounts:
          - {name: runs, mountPath: /runs}
          - {name: config, mountPath: /config, readOnly: true}
          - {name: staff-tmp, mountPath: /tmp}
      - name: staff
        {{- include "markproof.container" . | nindent 8 }}
        restartPolicy: Always
        command: [bash, /config/pod.sh, staff]
        env:
          {{- include "markproof.runName" . | nindent 10 }}
          - {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          - {name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
          - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          - {name: KEEP_RUNS, value: {{ int64 .Values.storage.keepRuns | quote }}}
          - {name: WORKER_COUNT, value: {{ int64 .Values.workers.count | quote }}}
          - name: WORKERS
            value: {{ include "markproof.workers" . | fromYaml | toJson | quote }}
        resources: {{ include "markproof.helperResources" . }}
        volumeMounts:
          - {name: runs, mountPath: /runs}
          - {name: config, mountPath: /config, readOnly: true}
          - {name: api, mountPath: /api, readOnly: true}
          - {name: staff-tmp, mountPath: /tmp}
    containers:
      - name: markproof
        {{- include "markproof.container" . | nindent 8 }}
        command: [bash, /config/pod.sh, coordinate]
        args:
          {{- with .Values.metrics.pushgateway }}
          - {{ printf "--pushgateway=%s" . | quote }}
          {{- end }}
          {{- range ternary .Values.job.args (list) (empty $rerunOf) }}
          - {{ quote . }}
          {{- end }}
        env:
          {{- include "markproof.runName" . | nindent 10 }}
          {{- include "markproof.jobVariables" . | nindent 10 }}
          - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          - {name: BASELINE, value: {{ ternary .Values.job.baselinePath "/config/baseline.json" (empty .Values.job.baseline) | quote }}}
          - {name: RERUN_OF, value: {{ quote $rerunOf }}}
          - {name: MARKPROOF_RELEASE, value: {{ include "markproof.release" . | quote }}}
        ports:
          - {name: work, containerPort: 5555}
          - {name: metrics, containerPort: 9100}
        startupProbe:
          httpGet: {port: metrics, path: /healthz}
          periodSeconds: 2
          timeoutSeconds: 5
          failureThreshold: 300
        livenessProbe:
          httpGet: {port: metrics, path: /healthz}
          periodSeconds: 30
          timeoutSeconds: 10
        readinessProbe:
          httpGet: {port: metrics, path: /readyz}
          timeoutSeconds: 5
        resources: {{ mergeOverwrite (deepCopy .Values.resources) (dig "coordinator" "resources" (dict) .Values.AsMap) | toJson }}
        volumeMounts:
          - {name: runs, mountPath: /runs/own, subPathExpr: "$(RUN_NAME)"}
          {{- include "markproof.jobMounts" . | nindent 10 }}
    volumes:
      - name: runs
        persistentVolumeClaim: {claimName: {{ include "markproof.claim" . | quote }}}
      - name: api
        projected:
          sources:
            - serviceAccountToken: {path: token}
            - configMap: {name: kube-root-ca.crt}
      - name: staff-tmp
        emptyDir: {}
      {{- include "markproof.jobVolumes" . | nindent 6 }}
{{- end }}
{{- end }}

{{- define "markproof.runName" -}}
- name: RUN_NAME
  valueFrom:
    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
{{- end }}

{{/* Lowering a baseline takes as much memory as reporting it did. */}}
{{- define "markproof.helperResources" -}}
{{ dict "requests" (dict "cpu" "10m" "memory" "32Mi") "limits" (.Values.resources.limits | default dict) | toJson }}
{{- end }}

{{/* What the coordinator and its workers have in common. */}}
{{- define "markproof.jobVariables" -}}
- {name: JOB, value: {{ ternary .Values.job.name (printf "/config/%s" (include "markproof.jobFile" .)) (empty .Values.job.file) | quote }}}
- {name: CODEC, value: {{ quote .Values.job.codec }}}
- {name: DEADLINE_SECONDS, value: {{ int64 .Values.deadlineSeconds | quote }}}
- {name: HOME, value: /tmp}
{{- end }}

{{- define "markproof.jobMounts" -}}
- {name: config, mountPath: /config, readOnly: true}
- {name: secret, mountPath: /secret, readOnly: true}
- {name: tmp, mountPath: /tmp}
{{- end }}

{{- define "markproof.jobVolumes" -}}
- name: config
  configMap: {name: {{ include "markproof.name" . | quote }}}
- name: secret
  secret: {secretName: {{ .Values.secret.existing | default (include "markproof.name" .) | quote }}, defaultMode: 288}
- name: tmp
  emptyDir: {}
{{- end }}
