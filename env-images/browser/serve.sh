#!/bin/bash
# The cdp and rfb endpoints: one Chromium on one desktop. Init starts this again whenever it ends.
export DISPLAY=:0 HOME=/tmp/home
mkdir -p "$HOME"
trap 'kill $(jobs -p)' EXIT

# -displayfd makes the server say when it takes clients.
exec 3< <(exec Xtigervnc "$DISPLAY" -displayfd 1 -geometry 1280x800 -depth 24 -nolisten tcp \
  -interface 127.0.0.1 -UseIPv6=0 -rfbport 5900 -SecurityTypes None -AlwaysShared -AcceptSetDesktopSize=0 \
  -UseBlacklist=0 -desktop rollyard)
display_server=$!
read -r -u 3 || exit
# Without a window manager, Chromium's window never gets the keyboard.
matchbox-window-manager -use_titlebar no &

mapfile -t flags < <(grep '^--' /opt/rollyard/chromium-flags)
# The sidecar opens the first page. If the agent closes the browser, it comes back on the task.
page=about:blank
while kill -0 "$display_server"; do
  /usr/lib/chromium/chromium "${flags[@]}" "$page"
  page=$(cat /workspace/.page || echo http://localhost:3000/)
  sleep 0.2
done
