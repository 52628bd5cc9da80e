global:
  scrape_interval: 5s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: coordinator
    static_configs: [{targets: ["coordinator:9100"]}]
  - job_name: pushgateway
    honor_labels: true
    static_configs: [{targets: ["pushgateway:9091"]}]
