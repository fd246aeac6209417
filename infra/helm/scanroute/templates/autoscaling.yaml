{{- range $role, $own := .Values.roles }}
{{- if and $.Values.autoscaling.enabled $own.backlog }}
{{- $backlog := printf "scanroute_backlog{job=%q, stage=%q" (include "scanroute.job" $) $role }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "scanroute.name" $ }}-{{ $role }}
  labels: {{- include "scanroute.labels" $ | nindent 4 }}
spec:
  scaleTargetRef: {name: {{ include "scanroute.name" $ }}-{{ $role }}}
  minReplicaCount: {{ $own.replicas }}
  maxReplicaCount: {{ $own.maxReplicas }}
  # Without Prometheus the backlog is unknown, not empty.
  fallback: {failureThreshold: 3, replicas: {{ max 1 $own.replicas }}}
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: {{ $.Values.autoscaling.prometheus }}
        threshold: {{ quote $own.backlog }}
        ignoreNullValues: "false"
        # Work in flight counts. Documents in back-off need one worker to wake them, but no more.
        query: >-
          sum(max by (standing) ({{ $backlog }}, standing!="parked"}))
          + clamp_max(max({{ $backlog }}, standing="parked"}), 1)
{{- end }}
{{- end }}
