#!/bin/sh
# Puts the pinned tools and `env` into .local/, and installs the npm packages. Needs no Node to start.
set -eu
cd "$(dirname "$0")/.."
local=$(pwd -P)/.local
packages='nodejs=24.16 kubernetes-client=1.34.3 kubernetes-helm=4.2.0 kubernetes-kind=0.31.0 shellcheck=0.11.0 actionlint=1.7.12'

holds() { [ -f "$1" ] && [ "$(cat "$1")" = "$2" ]; }

# The path is part of the stamp because conda packages stop working when they are moved.
if ! holds "$local/toolchain/stamp" "$packages $local"; then
  if ! command -v micromamba >/dev/null; then
    echo 'micromamba is missing. Install it as https://mamba.readthedocs.io describes, or with "brew install micromamba".' >&2
    exit 1
  fi
  echo "Fetching $packages" >&2
  rm -rf "$local/toolchain"
  # shellcheck disable=SC2086 # one word per package
  micromamba create --yes --quiet --prefix "$local/toolchain" --override-channels --channel conda-forge $packages
  echo "$packages $local" >"$local/toolchain/stamp"
fi

# Only these go on PATH: the toolchain's own bin/ would shadow the user's openssl and zstd.
mkdir -p "$local/bin"
for tool in node npm npx kubectl helm kind shellcheck actionlint; do
  [ -L "$local/bin/$tool" ] || ln -s "../toolchain/bin/$tool" "$local/bin/$tool"
done

write() { # MODE FILE, from stdin; atomically, since the file may be in use
  cat >"$2.$$" && chmod "$1" "$2.$$" && mv "$2.$$" "$2"
}

for name in rollyard kubectl-rollyard; do
  write 755 "$local/bin/$name" <<EOF
#!/bin/sh
exec "$local/bin/node" "$local/../operator/launcher/rollyard.cjs" "\$@"
EOF
done

write 644 "$local/env" <<EOF
# Source this to use the pinned tools and the local cluster.
case "\$PATH" in "$local/bin:"*) ;; *) export PATH="$local/bin:\$PATH" ;; esac
export KUBECONFIG="$local/cluster/kubeconfig" KUBECACHEDIR="$local/cluster/kubectl-cache"
# Helm's variables outrank KUBECONFIG, and could point it at another cluster.
unset KUBERNETES_MASTER \$(env | sed -n 's/^\(HELM_[A-Z_]*\)=.*/\1/p')
export HELM_CACHE_HOME="$local/cluster/helm" HELM_CONFIG_HOME="$local/cluster/helm" HELM_DATA_HOME="$local/cluster/helm"
EOF

lockfile=$(cksum <package-lock.json)
if ! holds node_modules/.lockfile-checksum "$lockfile"; then
  echo 'Installing npm packages' >&2
  # Unlike `npm ci`, this leaves packages that are already right in place.
  PATH=$local/bin:$PATH npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2
  echo "$lockfile" >node_modules/.lockfile-checksum
fi
