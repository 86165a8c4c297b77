FROM python:3.12-slim-trixie

# pg_dump and psql, for `backup` and `restore`. They must be no older than the server in compose.yaml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home mostrador \
    && install -d -o mostrador -m 700 /data

COPY . /src
# That list is the one with the versions of every extra.
RUN pip install --no-cache-dir --constraint /src/requirements-dev.txt "/src[stripe,mercadopago,voice]" && rm -rf /src

USER mostrador
ENV DATA_DIR=/data
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["mostrador"]
CMD ["serve", "--host", "0.0.0.0"]
