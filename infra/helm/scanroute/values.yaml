# Built from docker/Dockerfile, and pushed to a registry of yours.
image: {repository: scanroute, tag: cpu, gpuTag: cuda, pullPolicy: IfNotPresent}
imagePullSecrets: []

# scanroute.yaml. Pods share nothing but Redis and S3, so every location must be a bucket.
config:
  inbox: s3://scans-inbox/
  state: s3://scans-state/
  review: s3://scans-review/
  rejected: s3://scans-rejected/
  routes:
    - to: s3://scans-sorted/{label}/
  # The most documents between prepare and deliver. It also caps the backlog that those stages scale on.
  fleet: {in_flight: 512}

# Secrets are named here, and never held.
secrets:
  # The Redis URL, with its password.
  broker: {name: scanroute, key: broker}
  # The admin's sign-in token. Set it to null if `config.console.oidc` signs people in.
  consoleToken: {name: scanroute, key: console-token}
  # Secrets whose keys become variables in every pod, such as AWS_ACCESS_KEY_ID.
  environment: []
  # The same for the intake pod alone, with keys such as SCANROUTE_MAILBOXES__INVOICES__PASSWORD.
  intake: []
  # And for the console's pod alone, with keys such as SCANROUTE_CONSOLE__OIDC__CLIENT_SECRET.
  console: []

# For every pod: plain variables such as AWS_DEFAULT_REGION, and volumes such as a model or a private CA.
env: {}
volumes: []
volumeMounts: []

# A role also takes nodeSelector, tolerations, affinity, runtimeClassName and serviceAccountAnnotations.
# The CPU limit tells a worker how many processes to start. `backlog` is the documents that one pod is
# meant to have before it. With autoscaling on, `replicas` is the least.
roles:
  intake:
    replicas: 1
    resources: {requests: {cpu: 250m, memory: 384Mi}, limits: {memory: 1Gi}}
  prepare:
    replicas: 1
    maxReplicas: 10
    backlog: 200
    # Each process runs OCR and may start LibreOffice, and either may take `limits.memory_megabytes`.
    resources: {requests: {cpu: 1, memory: 1536Mi}, limits: {cpu: 2, memory: 9Gi}}
  classify:
    replicas: 1
    maxReplicas: 4
    backlog: 64
    # True takes the CUDA image, asks for one GPU, and tolerates the GPU nodes' taint.
    gpu: false
    # The limit has room for a retraining, which one of these pods does.
    resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 14Gi}}
  text:
    replicas: 1
    maxReplicas: 12
    backlog: 32
    resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 5Gi}}
  deliver:
    replicas: 1
    maxReplicas: 4
    backlog: 64
    resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 2, memory: 5Gi}}
  console:
    # Each pod builds a search index of its own from `state`.
    replicas: 1
    resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {cpu: 2, memory: 7Gi}}

# A ServiceMonitor and the alerts for the Prometheus Operator, and the dashboard for Grafana's sidecar.
monitoring:
  enabled: false
  # Whatever the Prometheus resource selects by, such as {release: kube-prometheus-stack}.
  labels: {}

# KEDA, on the job queue's backlog as that Prometheus has it.
autoscaling:
  enabled: false
  prometheus: http://prometheus-operated.monitoring:9090
