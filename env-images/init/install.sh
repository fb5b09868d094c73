#!/bin/sh
# Turns an image that has bash, tar and a serve.sh into an `env` container. Runs once, at build time.
set -eu

# sshd trusts its loopback callers, whom the sidecar has authenticated, so the password is empty.
echo 'agent::1000:1000:Agent:/workspace:/bin/bash' >>/etc/passwd
echo 'agent:x:1000:' >>/etc/group
mkdir /workspace
rm -f /etc/ssh/ssh_host_*

# /workspace is a mount point, which root owns.
printf '[safe]\n\tdirectory = /workspace\n' >>/etc/gitconfig

# A process whose program cannot be read cannot be traced, nor its files opened through /proc,
# even by its own user. That keeps init out of the agent's reach.
install -m 0711 /bin/bash /opt/rollyard/bash
