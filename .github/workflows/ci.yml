name: CI

on:
  push: {branches: [main]}
  pull_request:

permissions: {contents: read}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian has Chromium and Prometheus as ordinary packages.
    container: {image: "python:3.11-bookworm", options: --init}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {micromamba-binary-path: /usr/local/bin/micromamba, init-shell: none}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  images:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix: {target: [cpu, cuda]}
    steps:
      - uses: actions/checkout@v4
      - name: Make room for torch
        run: sudo rm -rf /usr/share/dotnet /usr/local/lib/android /opt/ghc
      - run: docker build -f docker/Dockerfile --target ${{ matrix.target }} -t scanroute:${{ matrix.target }} .
      - name: Classify a page, with no network and a read-only image
        run: |
          mkdir -m 777 site
          run() { docker run --rm --network none --read-only --tmpfs /tmp -v "$PWD/site:/scans" "$@"; }
          run --entrypoint python scanroute:${{ matrix.target }} -c \
            'from pipelines.samples.generate import sample_page; sample_page("invoice").save("/scans/a.png")'
          run scanroute:${{ matrix.target }} classify --json /scans/a.png | jq -e .label
      - name: Start the compose stack
        if: matrix.target == 'cpu'
        working-directory: docker
        run: |
          sh make-secrets.sh
          docker compose up --build --detach
          docker compose run --rm -v "$PWD/../site:/scans:ro" init submit /scans/a.png --wait --timeout 300
