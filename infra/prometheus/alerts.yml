# One job is one fleet. Every machine repeats the job queue's gauges, so those take max(); counters take sum().
# Each alert has an entry of the same name in docs/operations.md.
groups:
  - name: scanroute-flow
    rules:
      - alert: ScanrouteAbsent
        # The Helm chart puts its own job here. With several fleets, repeat this rule for each job.
        expr: absent(scanroute_ledger_up{job="scanroute"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No scanroute machine answers Prometheus.
      - alert: ScanrouteLedgerDown
        expr: max by (job) (scanroute_ledger_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No machine reaches Redis.
      - alert: ScanrouteMailStopped
        # The other kinds have alerts of their own.
        expr: >-
          max by (job, kind) (scanroute_problems{stops_mail="true",
          kind=~"place_missing|other_fleet|disk_full|restored|restarting|not_listed|hanging|retrying"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Mail is not moving ({{ $labels.kind }}). `scanroute status` gives the cause and the next step.
      - alert: ScanrouteSettingsDiffer
        expr: max by (job) (scanroute_problems{kind="settings_differ"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The roles run with different settings. `scanroute status` names them.
      - alert: ScanrouteStalled
        expr: max by (job, stage) (scanroute_stage_still_seconds) > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Work is waiting at {{ $labels.stage }}, and none is moving.
      - alert: ScanrouteRoleMissing
        expr: max by (job, role) (scanroute_workers) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The role {{ $labels.role }} has no worker.
      - alert: ScanrouteBacklogOld
        expr: max by (job) (scanroute_oldest_waiting_seconds) > 15 * 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A document has waited for {{ $value | humanizeDuration }}.
      - alert: ScanrouteDestinationFailing
        expr: sum by (job, destination) (increase(scanroute_destination_failures_total[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Writes to {{ $labels.destination }} keep failing.
      - alert: ScanrouteIntakeFailing
        expr: sum by (job) (increase(scanroute_intake_failures_total[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Intake keeps failing, so new uploads may go unseen.
      - alert: ScanrouteUploadsSkipped
        expr: max by (job, why) (scanroute_inbox_skipped{why=~"denied|cold|link"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} files in the inbox cannot be taken in ({{ $labels.why }})."

  - name: scanroute-quality
    interval: 1m
    rules:
      - record: job:scanroute_documents:increase1h
        expr: sum by (job) (increase(scanroute_documents_total[1h]))
      - record: job_outcome:scanroute_documents:share1h
        expr: >-
          sum by (job, outcome) (increase(scanroute_documents_total[1h]))
          / on (job) group_left () (job:scanroute_documents:increase1h > 0)
      - record: job_outcome:scanroute_documents:usual_share
        expr: >-
          sum by (job, outcome) (increase(scanroute_documents_total[3d] offset 1h))
          / on (job) group_left () (sum by (job) (increase(scanroute_documents_total[3d] offset 1h)) > 50)
      - alert: ScanrouteRejectionsRising
        # With no past to compare with, the usual share counts as zero.
        expr: >-
          job_outcome:scanroute_documents:share1h{outcome="rejected"} > 0.05 + 2 *
          (job_outcome:scanroute_documents:usual_share or 0 * job_outcome:scanroute_documents:share1h)
          and on (job) job:scanroute_documents:increase1h >= 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Far more documents than usual were rejected in the last hour.
      - alert: ScanrouteReviewRising
        expr: >-
          job_outcome:scanroute_documents:share1h{outcome="review"}
          > 0.15 + job_outcome:scanroute_documents:usual_share
          and on (job) job:scanroute_documents:increase1h >= 50
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Far more documents than usual went to review in the last hour.
      - alert: ScanrouteReviewOld
        expr: max by (job) (scanroute_review_oldest_seconds) > 3 * 24 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A document has been in review for {{ $value | humanizeDuration }}.
      - alert: ScanrouteSpotChecksLow
        expr: max by (job) (scanroute_spot_checks_below_target) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Spot checks show that routed documents are right less often than the target.
      - alert: ScanrouteDrift
        expr: >-
          max by (job) (scanroute_baseline_confidence)
          - sum by (job) (increase(scanroute_confidence_sum[6h]))
          / (sum by (job) (increase(scanroute_confidence_count[6h])) >= 100) > 0.1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The model is much less sure of today's documents than of those it was tested on.
