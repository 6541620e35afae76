# Put ZAVESA_MASTER_KEY and POSTGRES_PASSWORD in a file .env beside this one; see docs/install.md.
name: zavesa

services:
  zavesa:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      ZAVESA_DATABASE_URL: postgres://zavesa@db/zavesa
      # Apart from the URL, a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
      ZAVESA_MASTER_KEY: ${ZAVESA_MASTER_KEY:?make one with openssl rand -base64 32, and keep a copy}
      ZAVESA_PUBLIC_URL: ${ZAVESA_PUBLIC_URL:-http://127.0.0.1:8411}
    ports:
      - 127.0.0.1:8411:8411
    volumes:
      - data:/data
    depends_on:
      db:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 90s
    restart: unless-stopped

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: zavesa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, zavesa]
      interval: 5s
      retries: 20
    restart: unless-stopped

volumes:
  data:
  database:
