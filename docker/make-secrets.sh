#!/bin/sh
# Writes .env beside compose.yaml, with a random value for each secret. An existing one is kept.
set -eu
file="$(dirname "$0")/.env"
[ ! -e "$file" ] || exit 0
umask 077
for name in STORE_KEY STORE_SECRET BROKER_PASSWORD CONSOLE_TOKEN GRAFANA_PASSWORD; do
    echo "$name=$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"
done >"$file"
echo "The passwords are in $file"
