# The sidecar, and the kit that an init container copies into pods that run a user's image.
FROM debian:trixie-slim AS programs
RUN apt-get update && apt-get install -y --no-install-recommends libnss-wrapper openssh-server patchelf

FROM programs AS kit
COPY env-images/init/ env-images/ssh/sshd_config env-images/kit/ /source/
RUN /source/build.sh

FROM node:24-trixie-slim
COPY --from=kit /kit/ /kit/
COPY dist/sidecar/ /opt/rollyard/sidecar/
USER 1001:1001
ENTRYPOINT ["node", "--max-semi-space-size=2", "--v8-pool-size=1", "/opt/rollyard/sidecar/main.js"]
