#!/bin/bash
# Process 1 of `env`. It stages the task, keeps sshd alive and hands the workspace over, as the
# sidecar asks through four pipes. graders/sidecar/workspace.ts is the other end.
set -u
# The agent is the same user, and may send any signal. Unlike an ignored one, a trap is not inherited.
trap : {1..16} {18..31}
cd /run/rollyard/env || exit
mkfifo -m 0660 staging snapshot replies requests
exec 3<staging 4>snapshot 5>replies 6<requests
# Without names, the pipes are out of the agent's reach.
rm staging snapshot replies requests
cd /workspace || exit

start_sshd() {
  mkdir -p /tmp/.sshd
  [[ -f /tmp/.sshd/host_key ]] || ssh-keygen -q -t ed25519 -N '' -f /tmp/.sshd/host_key
  /usr/sbin/sshd -D -f /opt/rollyard/sshd_config &
  sshd=$!
} 3<&- 4>&- 5>&- 6<&- &>/dev/null

hand_over() {
  # This succeeds for as long as any other process is left.
  while kill -KILL -1; do :; done
  # The agent may have locked its own files. find does not follow links.
  find "$@" \( -type d ! -perm -500 -o -type f ! -perm -400 \) -exec chmod u+rX {} \;
  tar -c -f - --ignore-failed-read -- "$@" >&4
  echo "$?" >&5
  exec 4>&-
} 2>/dev/null

start_sshd
# tar starts now and waits for its input, so that staging costs no process start.
tar -x -f - <&3
echo "$?" >&5

while :; do
  read -r -t 1 -u 6 -a paths
  case $? in
    0) break ;;
    1) exit 0 ;; # The sidecar is gone.
    *) kill -0 "$sshd" 2>/dev/null || start_sshd ;;
  esac
done
hand_over "${paths[@]}"
read -r -u 6
exit 0
