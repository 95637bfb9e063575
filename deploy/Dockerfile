FROM python:3.11-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends git tesseract-ocr \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv
WORKDIR /opt/wikismith
COPY pyproject.toml uv.lock README.md ./
COPY src src
COPY assets assets
COPY pipelines pipelines
RUN uv sync --frozen --no-dev --no-cache --extra celery --compile-bytecode
ENV PATH=/opt/wikismith/.venv/bin:$PATH WIKISMITH_WORKSPACE=/workspace
WORKDIR /workspace
