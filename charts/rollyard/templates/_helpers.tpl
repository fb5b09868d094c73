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
    image: {{ $.Values.images.services | quote }}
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
          "graderImage" $.Values.images.grader | toJson | quote }}
{{- end -}}

{{/* A service's account and its Deployment, up to the end of rollyard.podSpec. Takes (list $ component replicas strategy). */}}
{{- define "rollyard.deployment" -}}
{{- $ := first . -}}
{{- $component := index . 1 -}}
{{- $labels := include "rollyard.componentLabels" (list $ $component) -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "rollyard.name" $ }}-{{ $component }}
  labels: {{- $labels | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "rollyard.name" $ }}-{{ $component }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ index . 2 }}
  strategy: { type: {{ index . 3 }} }
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "rollyard.podSpec" (list $ $component) | nindent 6 }}
{{- end -}}
