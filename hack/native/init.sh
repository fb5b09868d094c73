#!/bin/bash
# Process 1 of the node's namespaces: furnishes them, then runs its arguments.
# Descriptor 3 is the host's network namespace, and the working directory is the clone.
set -euo pipefail

mount_cgroups() {
  if [[ $CGROUP_VERSION == 2 ]]; then
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    # A cgroup that hands controllers to its children may hold no process itself.
    mkdir -p /sys/fs/cgroup/daemons
    echo $$ >/sys/fs/cgroup/daemons/cgroup.procs
    return
  fi
  mount -t tmpfs cgroup /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [[ $controllers ]] || continue
    local folder=/sys/fs/cgroup/${controllers#name=}
    mkdir "$folder"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "$folder"
  done </proc/self/cgroup
}

# Kubernetes has paths under /run and /var built in. None of them may be the host's.
mount_private_folders() {
  mount -t tmpfs run /run
  for folder in /var/lib /var/log; do
    mkdir -p "$STATE$folder"
    mount --bind "$STATE$folder" "$folder"
    # The clone itself may be in there, as on a Jenkins host.
    if [[ $PWD == "$folder"/* ]]; then mount --no-canonicalize -o rbind,X-mount.mkdir . "$PWD"; fi
  done
}

# The kubelet rewrites these machine-wide settings, so it gets private copies.
shadow_sysctls() {
  for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_maxkeys,keys/root_maxbytes}; do
    [[ -e /proc/sys/$setting ]] || continue
    local copy=/run/${setting//\//.}
    cat "/proc/sys/$setting" >"$copy"
    mount --bind "$copy" "/proc/sys/$setting"
  done
}

# There is no default route and no link to the host, so nothing leaves the cluster.
set_up_network() {
  touch /run/host-network
  mount --no-canonicalize --bind /proc/1/fd/3 /run/host-network
  exec 3<&-
  echo "$NODE_NAME" >/proc/sys/kernel/hostname
  echo 1 >/proc/sys/net/ipv4/ip_forward
  # Network policies are enforced on IPv4, and link-local IPv6 would go around them.
  if [[ -d /proc/sys/net/ipv6 ]]; then echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6; fi
  ip link set lo up
  ip link add node0 up type bridge
  ip address add "$NODE_IP/32" dev node0
  ip route add "$SERVICE_CIDR" dev node0
}

# Only this process joins the node's cgroups: its parent must stay out of them on cgroup v2.
if [[ -v CGROUPS ]]; then
  while read -r cgroup; do echo $$ >"$cgroup/cgroup.procs"; done <<<"$CGROUPS"
  exec env --unset=CGROUPS unshare --cgroup "$0" "$@"
fi

mount -t sysfs sysfs /sys
mount_cgroups
mount_private_folders
shadow_sysctls
set_up_network
mount --make-rshared /
exec catatonit -- "$@"
