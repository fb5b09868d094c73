{{- /* What each namespace that runs rollouts needs. The names are fixed, so it can have only one release. */ -}}
{{- range $namespace := include "rollyard.namespaces" . | fromJsonArray }}
{{- $subjects := dict "user" (toJson $.Values.users) "viewer" (toJson $.Values.viewers) }}
{{- range list "controller" "gateway" "runner" }}
{{- $_ := set $subjects . (include "rollyard.subject" (list $ .)) }}
{{- end }}

{{- range list "grader" "client" "observer" }}
{{- $_ := set $subjects . (list (dict "kind" "ServiceAccount" "name" (print "rollyard-" .) "namespace" $namespace) | toJson) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rollyard-{{ . }}
  namespace: {{ quote $namespace }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
automountServiceAccountToken: false
{{- end }}

{{- range $identity, $subject := $subjects }}
{{ include "rollyard.grant" (dict "root" $ "name" (print "rollyard-" $identity) "namespace" $namespace
  "subjects" $subject "rules" (include (print "rollyard.rules." $identity) $)) }}
{{- end }}
{{- /* RBAC knows no prefix such as `agent-`. So where the release's own keys are, the runner gets a list. */}}
{{- $secrets := dict "apiGroups" (list "") "resources" (list "secrets") "verbs" (list "get") }}
{{- if eq $namespace $.Release.Namespace }}
{{- $_ := set $secrets "resourceNames" $.Values.runner.secrets }}
{{- end }}
{{ include "rollyard.grant" (dict "root" $ "name" "rollyard-runner-secrets" "namespace" $namespace
  "subjects" $subjects.runner "rules" (list $secrets | toYaml)) }}
---
# Container agents reach the gateway, and whatever their own egress rules add.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollyard.agents
  namespace: {{ quote $namespace }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchExpressions: [{ key: rollyard.dev/agent-of, operator: Exists }]
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ quote $.Release.Namespace }} }
          podSelector:
            matchLabels: {{- include "rollyard.componentLabels" (list $ "gateway") | nindent 14 }}
      ports: [{ port: 8080 }, { port: 2222 }, { port: 5900 }]
{{- if $.Values.cilium }}
---
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata:
  name: rollyard.api-server
  namespace: {{ quote $namespace }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
spec:
  endpointSelector:
    matchExpressions: [{ key: rollyard.dev/environment, operator: Exists }]
  egress:
    - toEntities: [kube-apiserver]
      toPorts: [{ ports: [{ port: '443', protocol: TCP }, { port: '6443', protocol: TCP }] }]
{{- end }}
---
# Tells the CLI where the gateway is.
apiVersion: v1
kind: ConfigMap
metadata:
  name: rollyard
  namespace: {{ quote $namespace }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
data:
  version: {{ quote $.Chart.AppVersion }}
  gatewayNamespace: {{ quote $.Release.Namespace }}
  gatewayService: {{ include "rollyard.name" $ }}-gateway
{{- end }}
