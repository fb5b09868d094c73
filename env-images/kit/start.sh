#!/opt/rollyard/bash -p
# The entry point of each container that runs a user's image. $1 is the container's name.
unset "${!KUBERNETES_@}" OLDPWD PWD SHLVL TERM
export PATH=$PATH:/opt/rollyard/bin
# The image's variables are for the user's commands. The kit's own programs must not heed them.
variables=$(export -p)
for name in $(compgen -e); do unset "$name"; done
export IMAGE_VARIABLES=$variables PATH=/opt/rollyard/bin SHELL=/opt/rollyard/bin/bash
if [ "$1" = env ]; then . /opt/rollyard/share/init.sh; else . "/opt/rollyard/share/$1.sh"; fi
