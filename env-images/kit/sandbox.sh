#!/opt/rollyard/bash -p
# Process 1 of a `sandbox` that runs a check script, as graders/sidecar/rooms.ts asks.
. /opt/rollyard/share/requests.sh
mkfifo -m 0660 /run/rollyard/calls/queue
open_pipes /run/rollyard/sandbox '5>output' output
export ROLLYARD_VERDICT=/tmp/rollyard-verdict

# Takes the time limit, the command and variables. Replies with the exit code.
run() {
  rm -rf $ROLLYARD_VERDICT
  timeout -s KILL "$1" env "${@:3}" /opt/rollyard/share/in-image.sh /check/hidden bash -c "$2" \
    </dev/null >&5 2>&1 3<&- 4>&- 5>&-
  local code=$?
  kill_all_others
  echo $code >&4
}

# Replies with the verdict. One byte past the limit of 1 MiB shows that it is too large.
report() {
  [ -f $ROLLYARD_VERDICT ] && head -c $((2 ** 20 + 1)) $ROLLYARD_VERDICT | base64 -w 0
  echo
} >&4

take_requests
