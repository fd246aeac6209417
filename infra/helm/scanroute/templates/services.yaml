apiVersion: v1
kind: Service
metadata:
  name: {{ include "scanroute.name" . }}-metrics
  labels: {{- include "scanroute.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "scanroute.selector" . | nindent 4 }}
  # The console has no port of this name, and so is left out.
  ports: [{name: metrics, port: 9108, targetPort: metrics}]
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "scanroute.name" . }}-console
  labels: {{- include "scanroute.labels" . | nindent 4 }}
spec:
  selector: {{- include "scanroute.selector" . | nindent 4 }}
    app.kubernetes.io/component: console
  ports: [{name: console, port: 8080, targetPort: console}]
