# Proofplate on PostgreSQL, with a second host of workers. Beside this file, write a .env with
# PROOFPLATE_SECRET_KEY and POSTGRES_PASSWORD (each from `openssl rand -hex 32`), and any other setting.
name: proofplate

x-proofplate: &proofplate
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file: .env
  environment:
    DATABASE_URL: postgres://proofplate:${POSTGRES_PASSWORD:?}@database/proofplate
    PROOFPLATE_SECRET_KEY: ${PROOFPLATE_SECRET_KEY:?}
  volumes:
    - data:/data

services:
  web:
    <<: *proofplate
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *proofplate
    command: worker
    depends_on:
      web:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: proofplate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, proofplate]
      interval: 5s

volumes:
  data:
  database:
