global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [/etc/scanroute/alerts.yml]

scrape_configs:
  - job_name: scanroute
    # A service's name gives the address of each of its containers, so `--scale` is followed.
    dns_sd_configs:
      - {names: [intake, prepare, classify, text, deliver], type: A, port: 9108, refresh_interval: 10s}
