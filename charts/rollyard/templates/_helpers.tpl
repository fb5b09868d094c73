{{- define "rollyard.name" -}}
{{- ternary .Release.Name (printf "%s-rollyard" .Release.Name) (contains "rollyard" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* For cluster-wide objects, which releases of one name in two namespaces must not share. */}}
{{- define "rollyard.clusterName" -}}
{{ include "rollyard.name" . }}.{{ .Release.Namespace }}
{{- end -}}

{{- define "rollyard.namespaces" -}}
{{- .Values.namespaces | default (list .Release.Namespace) | toJson -}}
{{- end -}}

{{- define "rollyard.labels" -}}
app.kubernetes.io/name: rollyard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* Takes (list $ key), with a key under `images`. No registry is assumed, since its names may be a stranger's. */}}
{{- define "rollyard.image" -}}
{{- $ := first . -}}
{{- $image := get $.Values.images (last .) -}}
{{- if contains "/" $image -}}
{{ $image }}
{{- else -}}
{{ required "Set images.registry to where Rollyard's images are. `make push REGISTRY=...` puts them there." $.Values.images.registry | trimSuffix "/" }}/{{ $image }}
{{- if not (contains ":" $image) }}:{{ $.Chart.AppVersion }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* Takes (list $ component). */}}
{{- define "rollyard.componentLabels" -}}
{{ include "rollyard.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes (list $ component). Gives a list of one RBAC subject, in JSON. */}}
{{- define "rollyard.subject" -}}
{{- $ := first . -}}
{{- list (dict "kind" "ServiceAccount" "name" (printf "%s-%s" (include "rollyard.name" $) (last .)) "namespace" $.Release.Namespace) | toJson -}}
{{- end -}}

{{/*
A role and its binding. Takes a dict of root, name, subjects (JSON) and rules (YAML), and perhaps
annotations. With a namespace it is a Role, and without one a ClusterRole.
*/}}
{{- define "rollyard.grant" -}}
{{- $kind := ternary "Role" "ClusterRole" (hasKey . "namespace") -}}
{{- $metadata := merge (pick . "name" "namespace" "annotations") (dict "labels" (include "rollyard.labels" .root | fromYaml)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name | quote }} }
subjects: {{ .subjects }}
{{- end -}}

{{/*
The spec of a pod that runs one of the services' programs, up to the end of its only container,
so that the caller can go on with that container's fields. Takes (list $ component).
*/}}
{{- define "rollyard.podSpec" -}}
{{- $ := first . -}}
{{- $component := last . -}}
serviceAccountName: {{ include "rollyard.name" $ }}-{{ $component }}
enableServiceLinks: false
nodeSelector: {{ toJson $.Values.nodeSelector }}
tolerations: {{ toJson $.Values.tolerations }}
{{- with $.Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
containers:
  - name: {{ $component }}
    image: {{ include "rollyard.image" (list $ "services") | quote }}
    imagePullPolicy: {{ $.Values.images.pullPolicy }}
    args: [{{ $component }}]
    terminationMessagePolicy: FallbackToLogsOnError
    resources: {{ (get $.Values $component | default $.Values.runner).resources | toJson }}
    securityContext:
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: { drop: [ALL] }
    env:
      - name: ROLLYARD_SETTINGS
        value: {{ dict
          "name" (include "rollyard.name" $)
          "namespace" $.Release.Namespace
          "labels" (include "rollyard.labels" $ | fromYaml)
          "namespaces" (include "rollyard.namespaces" $ | fromJsonArray)
          "pullSecrets" $.Values.images.pullSecrets
          "graderImage" (include "rollyard.image" (list $ "grader")) | toJson | quote }}
{{- end -}}

{{/* A service's account and its Deployment, up to the end of rollyard.podSpec. Takes (list $ component strategy). */}}
{{- define "rollyard.deployment" -}}
{{- $ := first . -}}
{{- $component := index . 1 -}}
{{- $values := get $.Values $component -}}
{{- $name := printf "%s-%s" (include "rollyard.name" $) $component -}}
{{- $labels := include "rollyard.componentLabels" (list $ $component) | fromYaml | toJson -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
  annotations: {{ $values.serviceAccountAnnotations | default dict | toJson }}
{{- if gt (int $values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  maxUnavailable: 1
  selector: { matchLabels: {{ $labels }} }
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{ $labels }}
spec:
  replicas: {{ $values.replicas }}
  strategy: { type: {{ last . }} }
  selector: { matchLabels: {{ $labels }} }
  template:
    metadata:
      labels: {{ $labels }}
      annotations:
        rollyard.dev/keys: {{ toJson $.Values.keys | quote }}
    spec:
      terminationGracePeriodSeconds: {{ $values.drainSeconds | default 30 | int }}
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: { matchLabels: {{ $labels }} } }
      {{- include "rollyard.podSpec" (list $ $component) | nindent 6 }}
{{- end -}}

{{/* A Job that Helm runs, with rights that last only as long, up to the end of rollyard.podSpec. Takes (list $ component events). */}}
{{- define "rollyard.hook" -}}
{{- $ := first . -}}
{{- $component := index . 1 -}}
{{- $name := printf "%s-%s" (include "rollyard.name" $) $component -}}
{{- $hook := dict "helm.sh/hook" (last .) "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" -}}
{{- $grant := dict "root" $ "annotations" $hook "subjects" (include "rollyard.subject" (list $ $component)) -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
  annotations: {{- toYaml $hook | nindent 4 }}
{{ include "rollyard.grant" (merge (dict "name" (printf "%s.%s" (include "rollyard.clusterName" $) $component)
  "rules" (include (printf "rollyard.rules.%sEverywhere" $component) $)) $grant) }}
{{- if eq $component "install" }}
{{ include "rollyard.grant" (merge (dict "name" $name "namespace" $.Release.Namespace
  "rules" (include "rollyard.rules.installAtHome" $)) $grant) }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" $ | nindent 4 }}
  annotations: {{- merge (dict "helm.sh/hook-weight" "1") $hook | toYaml | nindent 4 }}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "rollyard.componentLabels" (list $ $component) | nindent 8 }}
        # A mesh's proxy would keep the Job from ending.
        sidecar.istio.io/inject: 'false'
    spec:
      restartPolicy: Never
      {{- include "rollyard.podSpec" (list $ $component) | nindent 6 }}
{{- end -}}

{{/* A service's probes, and its ports so far. */}}
{{- define "rollyard.probes" -}}
startupProbe:
  httpGet: { path: /healthz, port: metrics }
  periodSeconds: 1
  failureThreshold: 300
livenessProbe:
  httpGet: { path: /healthz, port: metrics }
  timeoutSeconds: 10
ports:
  - { name: metrics, containerPort: 9090 }
{{- end -}}
