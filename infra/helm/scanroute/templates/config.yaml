{{- $config := .Values.config }}
{{- $places := list $config.inbox $config.state $config.review $config.rejected }}
{{- range $config.routes }}
{{- $places = kindIs "slice" .to | ternary .to (list .to) | concat $places }}
{{- end }}
{{- range $places }}
{{- if not (hasPrefix "s3://" (toString .)) }}
{{- fail (printf "config: %v is not a bucket, and a pod's own disk does not outlive it" .) }}
{{- end }}
{{- end }}
{{- if $config.broker }}
{{- fail "config.broker would put its password in a ConfigMap; use secrets.broker" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "scanroute.name" . }}
  labels: {{- include "scanroute.labels" . | nindent 4 }}
data:
  scanroute.yaml: | {{- toYaml $config | nindent 4 }}
