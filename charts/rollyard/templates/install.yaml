{{- /* Applies the CRDs, makes the keys once, and gives each namespace the built-ins. */ -}}
{{- $name := print (include "rollyard.name" .) "-install" -}}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade,pre-rollback" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" -}}
{{- $subjects := include "rollyard.subject" (list . "install") -}}
{{- $images := dict
  "browser" (dict "env" .Values.images.browser)
  "workspace" (dict "env" .Values.images.workspace "sandbox" .Values.images.workspaceSandbox)
  "verilog" (dict "env" .Values.images.verilog "sandbox" .Values.images.verilogSandbox) -}}
{{- $environments := dict -}}
{{- range $environment, $own := $images -}}
{{- $spec := dict "images" (merge $own (dict "prepared" true) (pick $.Values.images "pullPolicy" "pullSecrets")) -}}
{{- $_ := set $environments $environment (merge $spec (get $.Values.environments $environment)) -}}
{{- end -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" . | nindent 4 }}
  annotations: {{- toYaml $hook | nindent 4 }}
{{ include "rollyard.grant" (dict "root" . "name" (print (include "rollyard.clusterName" .) ".install") "annotations" $hook
  "subjects" $subjects "rules" (include "rollyard.rules.installEverywhere" .)) }}
{{ include "rollyard.grant" (dict "root" . "name" $name "namespace" .Release.Namespace "annotations" $hook
  "subjects" $subjects "rules" (include "rollyard.rules.installAtHome" .)) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" . | nindent 4 }}
  annotations: {{- merge (dict "helm.sh/hook-weight" "1") $hook | toYaml | nindent 4 }}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "rollyard.componentLabels" (list . "install") | nindent 8 }}
        # A mesh's proxy would keep the Job from ending.
        sidecar.istio.io/inject: 'false'
    spec:
      restartPolicy: Never
      {{- include "rollyard.podSpec" (list . "install") | nindent 6 }}
            - name: ROLLYARD_BUILT_INS
              value: {{ dict "environments" $environments "tasks" .Values.builtInTasks | toJson | quote }}
