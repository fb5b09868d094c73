#!/opt/rollyard/bin/bash -p
# Runs a command in /workspace with the image's own variables, for the agent or the code under test.
cd /workspace || exit
[[ $HOME != / && -w $HOME ]] || HOME=/workspace
PATH=$IMAGE_PATH
unset IMAGE_PATH
# Root cannot trace a process that has a capability which it lacks. That keeps process 1 out of its reach.
((UID)) || set -- /opt/rollyard/bin/setpriv --bounding-set=-setpcap --inh-caps=-all -- "$@"
exec "$@"
