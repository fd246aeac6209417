{{- define "scanroute.name" -}}
{{ contains "scanroute" .Release.Name | ternary .Release.Name (print .Release.Name "-scanroute") | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "scanroute.selector" -}}
app.kubernetes.io/name: scanroute
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "scanroute.labels" -}}
{{ include "scanroute.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The fleet's `job` in Prometheus. Two namespaces may each have a release of the same name. */}}
{{- define "scanroute.job" -}}
{{ .Release.Namespace }}/{{ include "scanroute.name" . }}
{{- end }}
