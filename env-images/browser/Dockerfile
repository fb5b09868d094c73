# The agent's world for browser Tasks. The apps and their state are in the sidecar.
FROM debian:trixie-slim
# Nothing here draws through OpenGL, so Mesa's drivers and their compiler can go.
RUN apt-get update && apt-get install -y --no-install-recommends \
      chromium fonts-dejavu-core fonts-inter matchbox-window-manager tigervnc-standalone-server \
 && apt-get distclean \
 && rm -rf /usr/lib/*/dri /usr/lib/*/libgallium* /usr/lib/*/libLLVM* /usr/lib/*/libz3*
COPY env-images/browser/policy.json /etc/chromium/policies/managed/rollyard.json
COPY env-images/init/ env-images/browser/serve.sh env-images/browser/chromium-flags /opt/rollyard/
RUN /opt/rollyard/install.sh
USER 1000:1000
ENTRYPOINT ["/opt/rollyard/bash", "/opt/rollyard/init.sh"]
