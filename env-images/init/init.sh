#!/bin/bash
# Process 1 of `env`. It stages the task, keeps the endpoints alive and hands the workspace over,
# as graders/sidecar/workspace.ts asks.
here=${BASH_SOURCE%/*}
. "$here/requests.sh"
open_pipes /run/rollyard/env '5<staging 6>snapshot 7<working' staging snapshot working
cd /workspace || exit

serve() {
  become "$here/serve.sh" &
  server=$!
} 3<&- 4>&- 5<&- 6>&- 7<&- &>/dev/null

list() {
  find "$@" -type f -printf '%T@ %p\0' | head -c 4M | base64 -w 0
  echo
} >&4 2>/dev/null

hand_over() {
  # tar starts meanwhile, and waits for the names.
  {
    (($#)) || exit
    # The agent may have locked its own files. find does not follow links.
    find "${@/#/./}" \( -type d ! -perm -500 -o -type f ! -perm -400 \) -exec chmod u+rX {} \;
    printf '%s\0' "$@"
  } | tar -c -f - --numeric-owner --ignore-failed-read --null --files-from - >&6
  echo "$?" >&4
  exec 6>&-
} 2>/dev/null

serve
# tar starts now and waits for its input, so that staging costs no process start.
tar -x -f - --numeric-owner <&5
echo "$?" >&4

# The agent works until this pipe closes. It carries no data, which a read that times out could lose.
until read -r -t 1 -u 7 || (($? == 1)); do
  kill -0 "$server" 2>/dev/null || serve
done
kill_all_others
take_requests
