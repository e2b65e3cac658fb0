# SuiteCRM 8 for the official tasks. This file has not been run: see docs/suitecrm.md.
# The images are Bitnami's archived copies of those that the benchmark's authors name, and get no updates.
# Both ports stay on loopback, since the passwords are public.
services:
  database:
    image: ${MARIADB_IMAGE:-docker.io/bitnamilegacy/mariadb:11.4}
    ports:
      # For the reset and the checks.
      - "127.0.0.1:${DB_PORT:-3306}:3306"
    environment:
      MARIADB_ROOT_PASSWORD: benchmark-only
      # The demo data names this database.
      MARIADB_DATABASE: bitnami_suitecrm
      MARIADB_USER: bn_suitecrm
      MARIADB_PASSWORD: bitnami123
    healthcheck:
      test: [CMD, mariadb, -ubn_suitecrm, -pbitnami123, -h127.0.0.1, -e, SELECT 1]
      interval: 5s
      retries: 30

  suitecrm:
    image: ${SUITECRM_IMAGE:-docker.io/bitnamilegacy/suitecrm:8}
    ports:
      - "127.0.0.1:${WEB_PORT:-8080}:8080"
    environment:
      SUITECRM_USERNAME: user
      SUITECRM_PASSWORD: bitnami
      SUITECRM_DATABASE_HOST: database
      SUITECRM_DATABASE_NAME: bitnami_suitecrm
      SUITECRM_DATABASE_USER: bn_suitecrm
      SUITECRM_DATABASE_PASSWORD: bitnami123
    depends_on:
      database:
        condition: service_healthy
