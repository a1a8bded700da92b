# Needs TRIPLEMILL_NEO4J_PASSWORD and TRIPLEMILL_API_KEY. docs/deployment.md has the steps.
name: triplemill

x-settings: &settings
  TRIPLEMILL_NEO4J_URI: bolt://neo4j:7687
  TRIPLEMILL_NEO4J_PASSWORD: ${TRIPLEMILL_NEO4J_PASSWORD:?choose one of 8 characters or more}
  TRIPLEMILL_REDIS_URL: redis://redis:6379/0

x-triplemill: &triplemill
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - models:/cache
  depends_on:
    neo4j:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  api:
    <<: *triplemill
    command: [triplemill, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      TRIPLEMILL_API_KEY: ${TRIPLEMILL_API_KEY:?choose one of 16 characters or more}
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *triplemill
    # One core and about 1.5 GB each. Add more with --scale worker=N.
    command: [triplemill, worker, --concurrency, "1", --heartbeat, /tmp/triplemill-worker]
    environment: *settings
    stop_grace_period: 1m
    healthcheck:
      test: [CMD-SHELL, "find /tmp/triplemill-worker -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 30s

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${TRIPLEMILL_NEO4J_PASSWORD:?choose one of 8 characters or more}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 2g
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN 1"']
      interval: 15s
      timeout: 15s
      start_period: 60s

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    # It holds only ids that the graph has too, so it needs no volume. It has no password, so no port.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

volumes:
  graph:
  models:
