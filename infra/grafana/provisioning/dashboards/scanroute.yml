apiVersion: 1
providers:
  - name: scanroute
    type: file
    options:
      path: /etc/grafana/dashboards
