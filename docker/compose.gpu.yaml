# docker compose -f compose.yaml -f compose.gpu.yaml up --build -d
services:
  classify:
    image: scanroute:cuda
    pull_policy: build
    build: {context: .., dockerfile: docker/Dockerfile, target: cuda}
    environment: {SCANROUTE_DEVICE: cuda}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
