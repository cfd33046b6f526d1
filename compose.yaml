# Put the credentials, REEVE_DASHBOARD_TOKEN and POSTGRES_PASSWORD in .env. See docs/server.md.
services:
  reeve:
    build: .
    restart: unless-stopped
    init: true
    env_file: .env
    environment:
      REEVE_STORE: postgres://reeve:${POSTGRES_PASSWORD:?Set it in .env}@postgres/reeve
    # For a proxy on this machine that ends TLS.
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - reeve:/data
    # Time for a running review to end.
    stop_grace_period: 5m
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reeve
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=reeve]
      interval: 5s
      retries: 12

volumes:
  reeve:
  postgres:
