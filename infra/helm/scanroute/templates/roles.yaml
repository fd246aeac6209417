{{- range $role, $own := .Values.roles }}
{{- $name := printf "%s-%s" (include "scanroute.name" $) $role }}
{{- $console := eq $role "console" }}
{{- $port := $console | ternary "console" "metrics" }}
{{- $resources := deepCopy $own.resources }}
{{- $tolerations := $own.tolerations | default list }}
{{- if $own.gpu }}
{{- $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}
{{- $tolerations = append $tolerations (dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule") }}
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "scanroute.labels" $ | nindent 4 }}
  annotations: {{ $own.serviceAccountAnnotations | default dict | toJson }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "scanroute.labels" $ | nindent 4 }}
spec:
  {{- if not (and $.Values.autoscaling.enabled $own.backlog) }}
  replicas: {{ $own.replicas }}
  {{- end }}
  {{- if $own.gpu }}
  # There may be no spare GPU for a new pod to start on.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- end }}
  selector:
    matchLabels: {{- include "scanroute.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels: {{- include "scanroute.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
      annotations:
        checksum/config: {{ toYaml $.Values.config | sha256sum | quote }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      # On SIGTERM a worker takes up to 25 s to finish the documents in hand.
      terminationGracePeriodSeconds: 40
      securityContext:
        {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
      imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}
      tolerations: {{ toJson $tolerations }}
      {{- with pick $own "nodeSelector" "affinity" "runtimeClassName" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: {{ $role }}
          image: "{{ $.Values.image.repository }}:{{ empty $own.gpu | ternary $.Values.image.tag $.Values.image.gpuTag }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: {{ has $role (list "intake" "console") | ternary (list $role) (list "worker" $role) | toJson }}
          env:
            - name: SCANROUTE_BROKER
              valueFrom: {secretKeyRef: {{ toJson $.Values.secrets.broker }}}
            {{- if $own.gpu }}
            - {name: SCANROUTE_DEVICE, value: cuda}
            {{- end }}
            {{- if $console }}
            - {name: SCANROUTE_CONSOLE__HOST, value: 0.0.0.0}
            {{- with $.Values.secrets.consoleToken }}
            - {name: SCANROUTE_CONSOLE__TOKENS__ADMIN__ROLE, value: admin}
            - name: SCANROUTE_CONSOLE__TOKENS__ADMIN__TOKEN
              valueFrom: {secretKeyRef: {{ toJson . }}}
            {{- end }}
            {{- end }}
            {{- range $variable, $value := $.Values.env }}
            {{- /* Helm reads a number as a float, and `quote` alone would make 1e+06 of 1000000. */}}
            - {name: {{ $variable }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
            {{- end }}
          {{- with concat ($.Values.secrets.environment | default list) (get $.Values.secrets $role | default list) }}
          envFrom:
            {{- range . }}
            - secretRef: {name: {{ . }}}
            {{- end }}
          {{- end }}
          ports:
            - {name: {{ $port }}, containerPort: {{ $console | ternary 8080 9108 }}}
          # Not /health: that is the whole fleet's, and one stalled stage would restart every pod.
          startupProbe: {httpGet: {path: /live, port: {{ $port }}}, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: {httpGet: {path: /live, port: {{ $port }}}, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /live, port: {{ $port }}}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {{ toJson $resources }}
          securityContext:
            {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: config, mountPath: /etc/scanroute, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- range $.Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "scanroute.name" $ }}}}
        - {name: scratch, emptyDir: {}}
        {{- range $.Values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
