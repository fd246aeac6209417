"""scanroute.yaml and SCANROUTE_* variables, checked."""
