# Plain Prometheus for a daemon on this machine. The rules expect the job to be named leafkeep.
global:
  scrape_interval: 15s
  evaluation_interval: 30s
rule_files:
  - ../chart/monitoring/rules.yml
scrape_configs:
  - job_name: leafkeep
    static_configs:
      - targets: ["127.0.0.1:7451"]
