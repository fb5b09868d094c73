# The sidecar. Build from the repository's root.
FROM node:24-trixie-slim
COPY dist/sidecar/ /opt/rollyard/sidecar/
USER 1001:1001
ENTRYPOINT ["node", "--max-semi-space-size=2", "--v8-pool-size=1", "/opt/rollyard/sidecar/main.js"]
