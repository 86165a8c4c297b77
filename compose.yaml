x-app: &app
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file: .env
  environment:
    DATA_DIR: /data
    DATABASE_URL: postgres://mostrador:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/mostrador
  volumes:
    - data:/data

services:
  web:
    <<: *app
    command: serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *app
    command: serve --only worker
    # After the web service, so that the first password is printed in that one's log.
    depends_on:
      web: {condition: service_healthy}

  # With COMPOSE_PROFILES=https in .env. Leave that out if the machine has a proxy already.
  proxy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    environment:
      PUBLIC_BASE_URL: ${PUBLIC_BASE_URL:-}
      UPSTREAM: web:8000
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mostrador
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, mostrador]
      interval: 5s

volumes:
  certificates:
  data:
  postgres:
