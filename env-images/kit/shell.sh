#!/opt/rollyard/bin/bash -p
# The agent's login shell in a user's image: the image's own bash, if it has one.
. /run/rollyard/env/variables
export SHELL=$(command -v bash)
exec bash "$@"
