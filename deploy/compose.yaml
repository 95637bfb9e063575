# WORKSPACE=/srv/wiki POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up
# The workspace's wikismith.toml needs `executor = "celery"` under [run].
name: wikismith

x-wikismith: &wikismith
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  volumes: ["${WORKSPACE:?the workspace's folder}:/workspace"]
  environment:
    WIKISMITH_POSTGRES_URL: postgresql://wikismith:${POSTGRES_PASSWORD:?a password}@postgres/wikismith
    WIKISMITH_REDIS_URL: redis://redis:6379/0
    ANTHROPIC_API_KEY:
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: wikismith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, -h, localhost, -U, wikismith], interval: 5s, retries: 12}

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck: {test: [CMD, redis-cli, ping], interval: 5s, retries: 12}

  webserver:
    <<: *wikismith
    command: wikismith ui --only webserver --host 0.0.0.0
    ports: ["127.0.0.1:3000:3000"] # Dagster's UI has no login

  daemon:
    <<: *wikismith
    command: wikismith ui --only daemon

  worker:
    <<: *wikismith
    command: wikismith worker
    deploy: {replicas: 2}

volumes:
  postgres:
