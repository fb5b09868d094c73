#!/opt/rollyard/bin/bash -p
# The agent's login shell in a user's image: the image's own bash, if it has one.
IMAGE_VARIABLES=$(</run/rollyard/env/variables)
export IMAGE_VARIABLES
. /opt/rollyard/share/in-image.sh /workspace bash "$@"
