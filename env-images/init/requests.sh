#!/bin/bash
# Shared by each process 1 that takes the sidecar's requests. graders/sidecar/pipes.ts is the other end.
set -u
# The agent is the same user, and may send any signal. Unlike an ignored one, a trap is not inherited.
trap : {1..16} {18..31}

# Opens named pipes in a folder, as descriptors 3 and up. Without names, they are out of the agent's reach.
open_pipes() {
  cd "$1" || exit
  mkfifo -m 0660 requests replies "${@:3}"
  eval "exec 3<requests 4>replies $2"
  rm requests replies "${@:3}"
}

# Replaces a child of this process with a command that the agent may control.
become() {
  # Root cannot trace a process that has a capability which it lacks.
  ((UID)) || set -- setpriv --bounding-set=-setpcap --inh-caps=-all -- "$@"
  exec "$@"
}

kill_all_others() {
  # This succeeds for as long as any other process is left.
  while kill -KILL -1; do :; done 2>/dev/null
}

# A request is a function's name and its arguments. Each word ends in a NUL, and an empty word ends the request.
take_requests() {
  local word words=()
  while IFS= read -r -d '' -u 3 word; do
    if [ -n "$word" ]; then
      words+=("$word")
    else
      "${words[@]}"
      words=()
    fi
  done
  # The container ends with the sidecar.
  exit 0
}
