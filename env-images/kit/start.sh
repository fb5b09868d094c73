# The entry point of each container that runs a user's image. $1 is the container's name.
unset KUBERNETES_SERVICE_HOST KUBERNETES_SERVICE_PORT KUBERNETES_SERVICE_PORT_HTTPS "${!KUBERNETES_PORT@}"
# The user's commands prefer the image's programs, and these scripts use only the kit's.
export IMAGE_PATH=$PATH:/opt/rollyard/bin PATH=/opt/rollyard/bin
if [ "$1" = env ]; then . /opt/rollyard/share/init.sh; else . "/opt/rollyard/share/$1.sh"; fi
