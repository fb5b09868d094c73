#!/bin/sh
# The ssh endpoint. Init starts it again whenever it ends.
mkdir -p /tmp/.sshd
[ -f /tmp/.sshd/host_key ] || ssh-keygen -q -t ed25519 -N '' -f /tmp/.sshd/host_key
exec /usr/sbin/sshd -D -f /opt/rollyard/sshd_config
