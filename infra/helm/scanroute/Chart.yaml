apiVersion: v2
name: scanroute
description: Classifies scans from an S3 inbox and delivers each to the right bucket, or to a person
type: application
version: 0.3.0
appVersion: 0.3.0
