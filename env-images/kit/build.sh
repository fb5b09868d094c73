#!/bin/bash
# Gathers Debian's programs in /kit, so that they run from /opt/rollyard in any Linux image. Runs at build time.
set -euo pipefail
here=$(dirname "$0")
mkdir -p /kit/bin /kit/lib /kit/share
cd /kit

for program in base64 bash cat chmod cp env find head mkdir mkfifo mv rm setpriv ssh-keygen sshd tail tar timeout; do
  cp "$(type -P $program)" bin/
done
cp /usr/lib/openssh/sshd-{session,auth} bin/
cp /usr/lib/*/libnss_wrapper.so lib/
ldd bin/* lib/* | sed -n 's/.* => \(\/[^ ]*\) .*/\1/p' | sort -u | xargs cp -t lib/

# The loader must not obey /etc/ld.so.preload, which a root agent can write.
loader=$(patchelf --print-interpreter bin/bash)
sed 's|/etc/ld.so.preload|/dev/null/preloads|' "$loader" >"lib/${loader##*/}"
chmod 0755 "lib/${loader##*/}"
# Unlike a RUNPATH, an RPATH comes before the image's LD_LIBRARY_PATH.
for program in bin/*; do
  patchelf --set-interpreter "/opt/rollyard/lib/${loader##*/}" --force-rpath --set-rpath /opt/rollyard/lib "$program"
done

install -t share "$here"/{arena,in-image,init,requests,sandbox,serve,shell,start}.sh "$here/sshd_config"
install "$here/untrusted.sh" bin/untrusted
# sshd trusts its loopback callers, whom the sidecar has authenticated, so the password is empty.
for user in 0 1000; do
  printf '%s\n' "agent::$user:$user:Agent:/workspace:/opt/rollyard/share/shell.sh" \
    'sshd:*:65534:65534::/run/sshd:/bin/false' >share/passwd.$user
done
printf '%s\n' root:x:0: agent:x:1000: >share/group

# A process whose program cannot be read cannot be traced, even by its own user. The owner is the one who copies it.
install -m 0711 -o 1001 bin/bash bash
