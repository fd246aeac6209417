# From the top of the repository:
#   docker build -f docker/Dockerfile --target cpu -t scanroute:cpu .
#   docker build -f docker/Dockerfile --target cuda -t scanroute:cuda .
# With --build-context model=./my-model, that model lies in the image at /opt/scanroute/model.
FROM scratch AS model

# A stage of its own, so that only a change of the requirements installs them again.
FROM python:3.11-slim-bookworm AS requirements
WORKDIR /source
COPY pyproject.toml docker/requirements.py ./
RUN python requirements.py > /tmp/cpu.txt && python requirements.py --with-torch > /tmp/cuda.txt

FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY --from=requirements /tmp/cpu.txt /tmp/cuda.txt /tmp/
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --requirement /tmp/cpu.txt

FROM build AS wheel
COPY pyproject.toml README.md LICENSE THIRD-PARTY.md ./
COPY pipelines pipelines
COPY scanroute scanroute
COPY workers workers
RUN pip wheel --no-deps --wheel-dir /wheels .

FROM build AS cpu-packages
# hadolint ignore=DL3008,DL3009
RUN apt-get update && apt-get install --yes --no-install-recommends binutils
COPY --from=wheel /wheels /wheels
COPY docker/prune-python.sh /source/
WORKDIR /opt/venv/lib/python3.11/site-packages
RUN /opt/venv/bin/pip install --no-deps /wheels/*.whl \
    && PATH="/opt/venv/bin:$PATH" ORT_DISABLE_TELEMETRY=1 sh /source/prune-python.sh

# torch brings its own CUDA libraries. On a CPU it is needed only here, to export the backbone.
FROM build AS cuda-packages
RUN /opt/venv/bin/pip install --requirement /tmp/cuda.txt
COPY --from=wheel /wheels /wheels
COPY --from=model / /opt/scanroute/model/
COPY docker/export_backbones.py ./
ENV SCANROUTE_CACHE=/opt/scanroute/cache HF_HOME=/opt/scanroute/hub HF_HUB_DISABLE_TELEMETRY=1
RUN /opt/venv/bin/pip install --no-deps /wheels/*.whl \
    && /opt/venv/bin/python export_backbones.py /opt/scanroute/model \
    && chmod -R a+rX /opt/scanroute

FROM python:3.11-slim-bookworm AS runtime
# More languages: --build-arg OCR_PACKAGES="tesseract-ocr-eng tesseract-ocr-deu"
ARG OCR_PACKAGES=tesseract-ocr-eng
COPY docker/prune-debian.sh /opt/scanroute/
# Debian drops old versions, so none is pinned; and the list is meant to be split into words.
# hadolint ignore=DL3008,DL3009,SC2086
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-dejavu-core fonts-liberation \
        libreoffice-calc-nogui libreoffice-impress-nogui libreoffice-writer-nogui \
        tesseract-ocr tini $OCR_PACKAGES \
    && apt-get clean \
    && sh /opt/scanroute/prune-debian.sh \
    && useradd --uid 10001 --create-home scanroute \
    && install -D --mode=644 /dev/null /etc/scanroute/scanroute.yaml
COPY --from=cuda-packages /opt/scanroute/cache /opt/scanroute/cache
COPY --from=cuda-packages /opt/scanroute/model /opt/scanroute/model
COPY --chmod=755 docker/entrypoint.sh /opt/scanroute/entrypoint.sh
# LibreOffice keeps its font cache in XDG_CACHE_HOME, and the home folder may be read-only.
ENV PATH=/opt/venv/bin:$PATH \
    XDG_CACHE_HOME=/tmp/cache \
    SCANROUTE_CACHE=/tmp/scanroute \
    SCANROUTE_CONFIG=/etc/scanroute/scanroute.yaml \
    SCANROUTE_METRICS__HOST=0.0.0.0
USER 10001
WORKDIR /home/scanroute
EXPOSE 8080 9108
# tini collects what a killed worker leaves behind.
ENTRYPOINT ["tini", "--", "/opt/scanroute/entrypoint.sh"]
CMD ["--help"]

FROM runtime AS cuda
USER 0
# torch compiles the backbone for the GPU that it finds.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/*
USER 10001
COPY --from=cuda-packages /opt/venv /opt/venv
COPY --from=cuda-packages /opt/scanroute/hub /opt/scanroute/hub
# GKE mounts the driver in /usr/local/nvidia. The hub's cache is writable, so that other backbones can be fetched.
ENV HF_HOME=/tmp/hub HF_HUB_DISABLE_TELEMETRY=1 TRITON_HOME=/tmp NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64

FROM runtime AS cpu
COPY --from=cpu-packages /opt/venv /opt/venv
