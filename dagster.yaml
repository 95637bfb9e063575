# Dagster's instance settings for this workspace. wikismith adds the storage: .wikismith/dagster/,
# or Postgres when WIKISMITH_POSTGRES_URL is set.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 1
