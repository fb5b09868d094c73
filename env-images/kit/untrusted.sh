#!/opt/rollyard/bin/bash -p
# untrusted [-i] COMMAND...: runs a command in the arena's /workspace, with this one's output and exit code.
# Without -i it gets no input, or it would swallow that of a loop around it.
if [ "$1" = -i ]; then shift; else exec </dev/null; fi
(($#)) || { echo 'Usage: untrusted [-i] COMMAND [ARGUMENT...]' >&2 && exit 2; }
PATH=/opt/rollyard/bin
call=/run/rollyard/calls/$$.$SRANDOM
umask 007
mkdir "$call"
mkfifo "$call"/{in,out,err,code,caller}
printf '%s\0' "$@" >"$call/command"
echo "$call" >/run/rollyard/calls/queue

cat <&0 >"$call/in" 2>/dev/null &
input=$!
cat <"$call/out" &
output=$!
cat <"$call/err" >&2 &
errors=$!
# The arena ends the command when this closes, however that comes about.
exec 3>"$call/caller"
read -r -n 3 code <"$call/code"
wait $output $errors
kill $input 2>/dev/null
rm -r "$call"
[[ $code =~ ^[0-9]+$ ]] && exit "$code"
exit 255
