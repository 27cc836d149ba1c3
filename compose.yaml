# A school's site behind HTTPS. docs/operator.md says what to put in .env.
name: cloze-studio

x-site: &site
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://cloze:${POSTGRES_PASSWORD:?Set it in .env}@postgres/cloze
    REDIS_URL: redis://redis:6379/0
    CLOZE_SECRET_KEY: ${CLOZE_SECRET_KEY:?Set it in .env}
    CLOZE_PUBLIC_URL: https://${CLOZE_DOMAIN:?Set it in .env}
    # Safe because only the proxy publishes a port.
    CLOZE_TRUSTED_PROXY: "*"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${CLOZE_DOMAIN} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on: [web]

  web:
    <<: *site
    command: serve --host 0.0.0.0 --web 4 --workers 0
    volumes: ["data:/data", "models:/models"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *site
    command: worker
    volumes: ["models:/models"]

  gpu-worker:
    <<: *site
    profiles: [gpu]
    build: { context: ., args: { TORCH_BUILD: cu130 } }
    command: worker
    volumes: ["models:/models"]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cloze
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username cloze
      interval: 5s
      start_period: 60s

  # Holds nothing that matters: a lost message is sent again from the database.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  certificates:
  data:
  database:
  models:
