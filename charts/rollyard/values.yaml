# The namespaces that run rollouts. Each is created if it is missing, and gets the built-in
# Environments and Tasks. Without any, rollouts run in the release's own namespace.
namespaces: []

# RBAC subjects, such as {kind: Group, name: researchers}, who may use Rollyard in those namespaces.
# They can read every Task's hidden files. Cluster administrators need no entry.
users: []

# The same for those who may only look: at results, traces, submissions and live screens.
viewers: []

images:
  # Where the images are, such as registry.example.com/rollyard. The chart that `make push` packages has it set.
  registry: ''
  # Each is NAME, NAME:TAG or NAME:TAG@sha256:DIGEST, in that registry. NAME alone has the chart's appVersion as
  # its tag. One with a slash is a whole reference.
  services: services
  grader: grader
  browser: browser
  verilog: verilog
  verilogSandbox: verilog-sandbox
  workspace: workspace
  workspaceSandbox: workspace-sandbox
  pullPolicy: IfNotPresent
  # Names of Secrets, which must exist in the release's namespace and in each of `namespaces`.
  pullSecrets: []

# Any field of a built-in Environment's spec but `images`: see `kubectl explain environment.spec`.
environments:
  browser:
    capabilities: [cdp, rfb]
    # This sidecar also holds the apps and the replay.
    resources: { grader: { requests: { cpu: 20m }, limits: { memory: 256Mi } } }
    warmPool: { min: 0, max: 10 }
  verilog:
    warmPool: { min: 0, max: 10 }
  workspace:
    # This sandbox runs LibreOffice.
    resources:
      grader: { requests: { cpu: 20m }, limits: { memory: 256Mi } }
      sandbox: { requests: { cpu: 20m }, limits: { memory: 1Gi } }
    warmPool: { min: 0, max: 10 }

# The model that judges office deliverables. Without one, their Rollouts need `--no-judge`.
judge:
  # PROVIDER/MODEL, such as anthropic/claude-haiku-4-5. A Rollout may name any other model of these providers.
  model: ''
  # By name. `anthropic` speaks Anthropic's API, and any other OpenAI's. Each takes:
  #   secretName, secretKey   a Secret in the release's namespace, and its key (apiKey by default)
  #   baseUrl                 needed unless the name is anthropic or openai
  #   extra                   more fields for each request, such as {temperature: 0}
  providers: {}
  # For each gateway, at each provider.
  concurrency: 64
  requestsPerMinute: 1000
  # No new call is made for a Rollout that has used this many at one gateway.
  # Under 6.4 million, the judge also reads less.
  tokensPerRollout: 8000000
  # For one call, which is then made again.
  timeoutSeconds: 90

# Whether to install the built-in Tasks. `helm test` needs them.
builtInTasks: true

store:
  size: 10Gi
  # Without one, the cluster's default.
  storageClassName: ''
  # How long after its writing a file is kept, once no Rollout, Eval or Task refers to it.
  retentionDays: 30
  # With a bucket there is no volume, and there can be several gateways.
  s3:
    bucket: ''
    # Empty, or ending in a slash. No two releases may share one.
    prefix: ''
    # For a server other than Amazon's, such as http://seaweedfs.storage:8333.
    endpoint: ''
    region: us-east-1
    # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Without it, the gateway's service account is used.
    secretName: ''

keys:
  # Raise it to rotate the signing key, which disturbs no Rollout.
  generation: 1
  # After a leak: any new text, such as the date, replaces every key at once. Running Rollouts fail.
  replacement: ''

# Under Cilium, no address rule matches an API server in the cluster. This adds a rule of Cilium's own.
cilium: false

monitoring:
  # The first two need the Prometheus Operator. The third is a ConfigMap for Grafana's sidecar.
  serviceMonitor: false
  alerts: false
  grafanaDashboard: false
  # Put on all three, for the selectors of your Prometheus.
  labels: {}

controller:
  # One leads, and any others stand by.
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

gateway:
  # More than one needs store.s3.
  replicas: 1
  # With store.s3: how long a stopping gateway waits for its agents' connections to end.
  drainSeconds: 3600
  # Such as eks.amazonaws.com/role-arn.
  serviceAccountAnnotations: {}
  # A kubernetes.io/tls Secret. With it, the gateway also serves HTTPS, on port 8443.
  tlsSecretName: ''
  # HTTPS and ssh from outside. It needs tlsSecretName.
  loadBalancer: { enabled: false, annotations: {}, sourceRanges: [] }
  # HTTPS from outside, with the certificate at the ingress controller.
  ingress: { enabled: false, host: '', tlsSecretName: '', className: '', annotations: {} }
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

runner:
  # Each runs one episode for every 3 MiB of its memory limit.
  replicas: 1
  # How long a stopping runner may take to finish its episodes.
  drainSeconds: 3600
  # For Rollouts in the release's own namespace, which also holds its keys: the only Secrets that a model may name.
  secrets: [agent-anthropic, agent-openai]
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }

# Where the services run. Rollouts' pods follow their Environment's `scheduling`.
nodeSelector: {}
tolerations: []
