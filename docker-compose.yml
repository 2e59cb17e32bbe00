# Set NEO4J_PASSWORD and GRAPHSVC_API_KEY (in the shell or in .env), then:
#   GRAPHSVC_DATA=./my-data docker compose run --rm loader
#   docker compose up --detach
name: graphsvc

x-graphsvc: &graphsvc
  build: .
  init: true
  depends_on:
    neo4j:
      condition: service_healthy

x-environment: &environment
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more, without a slash}
  GRAPHSVC_MIN_PROFILING_AGE: ${GRAPHSVC_MIN_PROFILING_AGE:-}
  GRAPHSVC_SENSITIVE_TOPICS: ${GRAPHSVC_SENSITIVE_TOPICS:-}
  GRAPHSVC_SENTENCE_MODEL: ${GRAPHSVC_SENTENCE_MODEL:-}

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more, without a slash}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGECACHE:-2g}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      # Transaction logs hold erased people's data for as long as they are kept.
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    # Everyone in Browser is an administrator, so it stays on this machine.
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://localhost:7474"]
      interval: 5s
      start_period: 2m

  loader:
    <<: *graphsvc
    profiles: [jobs]
    command: [run, /data]
    environment: *environment
    volumes:
      - graphsvc:/var/lib/graphsvc
      - type: bind
        source: ${GRAPHSVC_DATA:-./data}
        target: /data
        read_only: true

  api:
    <<: *graphsvc
    restart: unless-stopped
    stop_grace_period: 15s
    environment:
      <<: *environment
      GRAPHSVC_API_KEY: ${GRAPHSVC_API_KEY:?set GRAPHSVC_API_KEY to a long random secret}
      GRAPHSVC_TOKEN_SECRET: ${GRAPHSVC_TOKEN_SECRET:-}
      GRAPHSVC_CORS_ORIGINS: ${GRAPHSVC_CORS_ORIGINS:-}
    ports:
      - ${GRAPHSVC_PUBLISH:-127.0.0.1:8000}:8000
    volumes:
      - graphsvc:/var/lib/graphsvc
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 1m

volumes:
  neo4j:
  graphsvc:
