# Every recipe uses the pinned tools and this clone's cluster, whatever the caller has set.
LOCAL = . ./.local/env &&

.PHONY: help demo test lint generate cluster down push bench sweep scale chaos soak toolchain
.NOTPARALLEL:
.SILENT:

help: ## List these targets
	awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

demo: cluster ## Run a few Rollouts on the local cluster and print their rewards
	$(LOCAL) node hack/demo.ts

test: lint ## Lint, then run every test; ARGS go to jest
	$(LOCAL) node hack/test-clients.ts
	$(LOCAL) node hack/test.ts $(ARGS)

lint: toolchain ## Check formatting, types, shell scripts, workflows, generated files and the chart
	$(LOCAL) node_modules/.bin/prettier --check .
	$(LOCAL) node_modules/.bin/oxlint --type-aware
	$(LOCAL) node_modules/.bin/tsc --noEmit
	$(LOCAL) node_modules/.bin/tsc --noEmit --project tsconfig.page.json
	$(LOCAL) shellcheck .ci/run $$(find env-images hack test -name '*.sh')
	$(LOCAL) actionlint .github/workflows/*.yaml
	$(LOCAL) node hack/generate.ts --check
	$(LOCAL) helm lint --quiet charts/rollyard --values hack/values.yaml

generate: toolchain ## Rewrite the files that come from the schemas
	$(LOCAL) node hack/generate.ts

cluster: toolchain ## Bring up or update the local cluster, with Rollyard installed
	$(LOCAL) node hack/cluster.ts install

down: ## Remove the local cluster and its images
	if [ -d .local/cluster ]; then hack/bootstrap.sh && $(LOCAL) node hack/cluster.ts down; fi

push: toolchain ## Push the images to REGISTRY, and package a chart that names them; ARGS are some of their names
	$(LOCAL) node hack/bundle.ts
	$(LOCAL) node hack/push.ts '$(REGISTRY)' $(ARGS)

bench: cluster ## Run the benchmark; ARGS go to it
	$(LOCAL) node hack/test-clients.ts
	$(LOCAL) node test/bench/main.ts $(ARGS)

sweep: cluster ## Time the other commands and routes, on small and large inputs
	$(LOCAL) node test/bench/sweep/main.ts $(ARGS)

scale: cluster ## Run the controller against simulated nodes; ARGS are numbers of Rollouts
	$(LOCAL) node test/scale/main.ts $(ARGS)

chaos: cluster ## Run an Eval of 300 rollouts while everything is killed in turn; ARGS is another number
	$(LOCAL) node test/chaos/main.ts $(ARGS)

soak: cluster ## Keep a release running for an hour, until its first tokens and certificates have expired
	$(LOCAL) node test/soak/main.ts

toolchain:
	hack/bootstrap.sh
