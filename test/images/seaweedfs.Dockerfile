# An S3 server for the tests.
FROM mambaorg/micromamba:2 AS micromamba

FROM debian:trixie-slim AS conda
# A builder may lend its own trust store, read-only, and installing over that would fail.
RUN test -s /etc/ssl/certs/ca-certificates.crt || { apt-get update && apt-get install -y ca-certificates; }
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN micromamba create -y -q -r /tmp/mamba -p /opt/seaweedfs -c conda-forge --override-channels --no-deps \
      --always-copy seaweedfs=4.18 \
 && rm -rf /tmp/mamba

FROM debian:trixie-slim
COPY --from=conda /opt/seaweedfs/bin/weed /usr/local/bin/weed
ENTRYPOINT ["weed"]
