#!/opt/rollyard/bash -p
# Process 1 of `arena`, where the code under test runs, as graders/sidecar/rooms.ts and untrusted.sh ask.
. /opt/rollyard/share/requests.sh
open_pipes /run/rollyard/arena ''

answer() {
  local command
  mapfile -d '' command <"$1/command"
  exec 3<"$1/caller" 4>"$1/code"
  # With job control, the command gets a process group of its own.
  set -m
  become /opt/rollyard/share/in-image.sh /workspace "${command[@]}" <"$1/in" >"$1/out" 2>"$1/err" 3<&- 4>&- &
  local job=$!
  set +m
  { read -r -u 3; kill -KILL -- -$job; } 4>&- &
  wait $job
  echo $? >&4
  kill -KILL -- -$job $!
}

take_calls() {
  local call
  while read -r call; do answer "$call" & done <>/run/rollyard/calls/queue
}

# Makes /workspace a fresh copy of the submission. Replies with 0 if that worked.
reset() {
  find /workspace -mindepth 1 -delete && cp -R /submission/. /workspace
  local code=$?
  take_calls 3<&- 4>&- &>/dev/null &
  echo $code >&4
}

stop() {
  kill_all_others
  echo >&4
}

take_requests
