#!/bin/sh
# The cache must be writable, and the image need not be: so the image's backbones are linked into it.
set -eu
mkdir -p "$SCANROUTE_CACHE/backbones"
ln -sf "$(dirname "$0")"/cache/backbones/*.onnx "$SCANROUTE_CACHE/backbones/"
exec scanroute "$@"
