#!/bin/sh
# Builds the cpu image with Docker or buildah, and tests it. The arguments are options for the build. Run as root.
set -eu
cd "$(dirname "$0")/.."
image=scanroute:cpu
set -- --file docker/Dockerfile --target cpu --tag "$image" "$@" .
IMAGE_FOLDER=$(mktemp -d)
export IMAGE_FOLDER
trap 'rm -rf "$IMAGE_FOLDER"' EXIT

if docker info >/dev/null 2>&1; then
    docker build "$@"
    docker image inspect --format '{{json .Config}}' "$image" >"$IMAGE_FOLDER/config.json"
    container=$(docker create "$image")
    docker cp "$container:/" "$IMAGE_FOLDER/root"
    docker rm "$container"
else
    buildah build --layers "$@"
    buildah inspect --type image "$image" | .venv/bin/python -c \
        'import json, sys; json.dump(json.load(sys.stdin)["OCIv1"]["config"], sys.stdout)' >"$IMAGE_FOLDER/config.json"
    container=$(buildah from --pull-never "$image")
    trap 'rm -rf "$IMAGE_FOLDER"; buildah rm "$container"' EXIT
    ln -s "$(buildah mount "$container")" "$IMAGE_FOLDER/root"
fi

# In a network of its own, the stack's ports are free and the model hub cannot be reached.
PATH="$PWD/.tools/bin:$PATH" unshare --net sh -c 'ip link set lo up && .venv/bin/pytest -s tests/infra/check_image.py'
