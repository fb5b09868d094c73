#!/opt/rollyard/bin/bash -p
# Takes a folder and a command, and runs the one in the other with the image's own variables and programs.
eval "$IMAGE_VARIABLES"
unset IMAGE_VARIABLES
cd "$1" || exit
for HOME in "$HOME" "$1" /tmp; do [[ $HOME != / && -w $HOME ]] && break; done
hash bash
export HOME SHELL=${BASH_CMDS[bash]}
exec "${@:2}"
