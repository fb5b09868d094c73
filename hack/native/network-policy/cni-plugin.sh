#!/bin/sh
# The last CNI plugin in the chain: holds a new pod back until the enforcer has put its rules in place.
case $CNI_COMMAND in
  ADD) exec curl --silent --show-error --fail-with-body --unix-socket /run/network-policy.sock \
    --header "cni-args: $CNI_ARGS" --data-binary @- http://localhost/ ;;
  VERSION) echo '{"cniVersion": "0.4.0", "supportedVersions": ["0.4.0"]}' ;;
esac
