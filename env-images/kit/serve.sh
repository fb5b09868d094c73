#!/opt/rollyard/bin/bash -p
# The ssh endpoint in a user's image. Init starts it again whenever it ends.
# sshd gives a session none of the image's variables, so its shell reads them back.
echo "$IMAGE_VARIABLES" >/run/rollyard/env/variables
((UID)) || chmod 0755 /run/sshd
mkdir -p /tmp/.sshd
# The image need not know the agent's account.
export LD_PRELOAD=/opt/rollyard/lib/libnss_wrapper.so
export NSS_WRAPPER_PASSWD=/opt/rollyard/share/passwd.$UID NSS_WRAPPER_GROUP=/opt/rollyard/share/group
[ -f /tmp/.sshd/host_key ] || ssh-keygen -q -t ed25519 -N '' -f /tmp/.sshd/host_key
exec /opt/rollyard/bin/sshd -D -f /opt/rollyard/share/sshd_config -o PermitRootLogin=yes -o UseDNS=no \
  -o SshdSessionPath=/opt/rollyard/bin/sshd-session -o SshdAuthPath=/opt/rollyard/bin/sshd-auth
