# A Pushgateway keeps what was pushed for ever, so each rule says how old a pass may be for it to speak of it. The chart
# narrows each matcher of `release` to its own.
groups:
  - name: markproof
    rules:
      - alert: MarkproofNewFindings
        expr: >-
          max by (release, suite, codec, bound) (markproof_new_findings{kind="full", release=~".*"}) > 0
          and time() - max by (release, suite, codec, bound) (markproof_last_complete_timestamp_seconds) < 36 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The last pass of {{ $labels.suite }} has {{ $value }} findings that its baseline does not list."
      # Only a check that has had two passes lately is expected to have another.
      - alert: MarkproofNoCompletePass
        expr: >-
          time() - max by (release, suite, codec, bound) (markproof_last_complete_timestamp_seconds{release=~".*"})
          > 36 * 3600
          and max by (release, suite, codec, bound) (max_over_time(markproof_last_complete_timestamp_seconds[9d]))
          > min by (release, suite, codec, bound) (min_over_time(markproof_last_complete_timestamp_seconds[9d]))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.suite }} has had no complete pass for 36 hours."
      # The rule above has nothing to look at before a second pass, or once the Pushgateway has lost the last.
      - alert: MarkproofNoPassOnRecord
        expr: absent(time() - markproof_last_complete_timestamp_seconds{release=~".*"} < 36 * 3600)
        for: 36h
        labels: {severity: warning}
        annotations:
          summary: No recent complete pass has been on record for 36 hours.
      - alert: MarkproofRunStalled
        expr: >-
          changes(markproof_shards{state="done", release=~".*"}[10m]) == 0
          and on (job, instance, release, suite, codec, bound, kind) markproof_running == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A run of {{ $labels.suite }} goes on, but no shard is being finished."
