# The compose stack's config. After a change: docker compose up -d --force-recreate
inbox: s3://scans-inbox/
state: s3://scans-state/
review: s3://scans-review/
rejected: s3://scans-rejected/
routes:
  - to: s3://scans-sorted/{label}/
