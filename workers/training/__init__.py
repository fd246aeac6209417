"""Training from a bucket, and with the help of the fleet."""
