rule_files: [../../helm/files/alerts.yaml]
tests:
  - name: new findings, whatever a rerun, a narrowed run or another codec found
    interval: 1m
    input_series:
      - {series: 'markproof_new_findings{suite="nightly", codec="c", bound="b", kind="full"}', values: 0x9 3x9 0x9}
      - {series: 'markproof_last_complete_timestamp_seconds{suite="nightly", codec="c", bound="b", kind="full"}', values: 0x29}
      - {series: 'markproof_new_findings{suite="nightly", codec="c", bound="b", kind="rerun"}', values: 7x29}
      - {series: 'markproof_new_findings{suite="nightly", codec="c", bound="b", kind="narrowed"}', values: 0x29}
      - {series: 'markproof_new_findings{suite="nightly", codec="other", bound="b", kind="full"}', values: 0x29}
    alert_rule_test:
      - {eval_time: 5m, alertname: MarkproofNewFindings}
      - eval_time: 15m
        alertname: MarkproofNewFindings
        exp_alerts:
          - exp_labels: {suite: nightly, codec: c, bound: b, severity: warning}
            exp_annotations: {summary: The last pass of nightly has 3 findings that its baseline does not list.}
      - {eval_time: 25m, alertname: MarkproofNewFindings}

  - name: a nightly that stops after its second pass, while another codec goes on
    interval: 4m
    input_series:
      - {series: 'markproof_last_complete_timestamp_seconds{suite="nightly", codec="c", bound="b", kind="full"}', values: 0x359 86400x600}
      - series: 'markproof_last_complete_timestamp_seconds{suite="nightly", codec="other", bound="b", kind="full"}'
        values: 0+240x960
    alert_rule_test:
      - {eval_time: 59h, alertname: MarkproofNoCompletePass}
      - {eval_time: 61h, alertname: MarkproofNoPassOnRecord}
      - eval_time: 61h
        alertname: MarkproofNoCompletePass
        exp_alerts:
          - exp_labels: {suite: nightly, codec: c, bound: b, severity: warning}
            exp_annotations: {summary: nightly has had no complete pass for 36 hours.}

  - name: a one-off run with findings
    interval: 4m
    input_series:
      - {series: 'markproof_new_findings{suite="nightly", codec="c", bound="b", kind="full"}', values: 3x600}
      - {series: 'markproof_last_complete_timestamp_seconds{suite="nightly", codec="c", bound="b", kind="full"}', values: 60x600}
    alert_rule_test:
      - {eval_time: 37h, alertname: MarkproofNewFindings}
      - {eval_time: 37h, alertname: MarkproofNoCompletePass}

  - name: no pass at all
    interval: 4m
    input_series: []
    alert_rule_test:
      - {eval_time: 35h, alertname: MarkproofNoPassOnRecord}
      - eval_time: 37h
        alertname: MarkproofNoPassOnRecord
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No recent complete pass has been on record for 36 hours.}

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
