groups:
  - name: markproof
    rules:
      - alert: MarkproofNewFindings
        expr: max by (suite) (markproof_new_findings{kind="full"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "The last pass of {{ $labels.suite }} has {{ $value }} findings that its baseline does not list."
      - alert: MarkproofNoCompletePass
        expr: time() - max by (suite) (markproof_last_complete_timestamp_seconds) > 36 * 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.suite }} has had no complete pass for 36 hours."
      # The rule above has nothing to look at until a first pass is pushed, or once the Pushgateway has lost it.
      - alert: MarkproofNoPassOnRecord
        expr: absent(markproof_last_complete_timestamp_seconds)
        for: 36h
        labels: {severity: warning}
        annotations:
          summary: No complete pass has been on record for 36 hours.
      - alert: MarkproofRunStalled
        expr: >-
          changes(markproof_shards{state="done"}[10m]) == 0
          and on (job, instance, suite, kind) markproof_running == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A run of {{ $labels.suite }} goes on, but no shard is being finished."
