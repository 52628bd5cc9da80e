rule_files: [../../helm/files/alerts.yaml]
tests:
  - name: new findings, but not those of a rerun
    interval: 1m
    input_series:
      - {series: 'markproof_new_findings{suite="nightly", kind="full"}', values: 0x9 3x9 0x9}
      - {series: 'markproof_new_findings{suite="nightly", kind="rerun"}', values: 7x29}
    alert_rule_test:
      - {eval_time: 5m, alertname: MarkproofNewFindings}
      - eval_time: 15m
        alertname: MarkproofNewFindings
        exp_alerts:
          - exp_labels: {suite: nightly, severity: warning}
            exp_annotations: {summary: The last pass of nightly has 3 findings that its baseline does not list.}
      - {eval_time: 25m, alertname: MarkproofNewFindings}

  - name: a pass that grows old
    interval: 4m
    input_series:
      - {series: 'markproof_last_complete_timestamp_seconds{suite="nightly", kind="full"}', values: 60x600}
    alert_rule_test:
      - {eval_time: 35h, alertname: MarkproofNoCompletePass}
      - {eval_time: 37h, alertname: MarkproofNoPassOnRecord}
      - eval_time: 37h
        alertname: MarkproofNoCompletePass
        exp_alerts:
          - exp_labels: {suite: nightly, severity: warning}
            exp_annotations: {summary: nightly has had no complete pass for 36 hours.}

  - name: no pass at all
    interval: 4m
    input_series: []
    alert_rule_test:
      - {eval_time: 35h, alertname: MarkproofNoPassOnRecord}
      - eval_time: 37h
        alertname: MarkproofNoPassOnRecord
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No complete pass has been on record for 36 hours.}

  - name: a run that stalls, beside the pushed metrics of one that ended
    interval: 1m
    input_series:
      - {series: 'markproof_shards{suite="nightly", kind="full", instance="pod", state="done"}', values: 0+60x20 1200x30}
      - {series: 'markproof_running{suite="nightly", kind="full", instance="pod"}', values: 1x51}
      - {series: 'markproof_shards{suite="nightly", kind="full", state="done"}', values: 9000x51}
      - {series: 'markproof_running{suite="nightly", kind="full"}', values: 0x51}
    alert_rule_test:
      - {eval_time: 30m, alertname: MarkproofRunStalled}
      - eval_time: 40m
        alertname: MarkproofRunStalled
        exp_alerts:
          - exp_labels: {suite: nightly, kind: full, instance: pod, state: done, severity: warning}
            exp_annotations: {summary: "A run of nightly goes on, but no shard is being finished."}
