# `docker compose up`, then open the address and the one-time link that the web service prints.
# Only the web service has a port, on the loopback. docs/running.md says how to go public.

x-fitmark: &fitmark
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://fitmark@//var/run/postgresql/fitmark
    REDIS_URL: redis://redis:6379/0
    FITMARK_URL: ${FITMARK_URL:-}
    FITMARK_PROXIES: ${FITMARK_PROXIES:-0}
    FITMARK_TIME_ZONE: ${FITMARK_TIME_ZONE:-UTC}
  volumes:
    - home:/data
    - socket:/var/run/postgresql
  networks: [inside]

services:
  web:
    <<: *fitmark
    command: [serve, --web-only, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    networks: [inside, outside]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      # Not /healthz, which needs a worker: the workers wait for this service to prepare the database.
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/sign-in/', timeout=3)"]
      interval: 5s
      start_period: 2m

  worker:
    <<: *fitmark
    command: [worker]
    depends_on:
      web: { condition: service_healthy }

  scheduler:
    <<: *fitmark
    command: [scheduler]
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    # With no network, it is reached only through the shared socket, and so needs no password.
    network_mode: none
    environment:
      POSTGRES_USER: fitmark
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # By TCP, because the server that makes the database on the first start answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fitmark]
      interval: 2s
      retries: 60

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds only doorbells.
    networks: [inside]

networks:
  inside: { internal: true }
  outside: {}

volumes:
  home: {}
  database: {}
  socket: {}
