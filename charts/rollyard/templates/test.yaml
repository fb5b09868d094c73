{{- /* `helm test`: a reference scores 1, and doing nothing scores 0, in the first namespace. */ -}}
{{- if .Values.builtInTasks }}
{{- $name := print (include "rollyard.name" .) "-test" }}
{{- $namespace := include "rollyard.namespaces" . | fromJsonArray | first }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" . | nindent 4 }}
{{ include "rollyard.grant" (dict "root" . "name" "rollyard-test" "namespace" $namespace
  "subjects" (include "rollyard.subject" (list . "test")) "rules" (include "rollyard.rules.test" .)) }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  labels:
    {{- include "rollyard.componentLabels" (list . "test") | nindent 4 }}
    sidecar.istio.io/inject: 'false'
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  {{- include "rollyard.podSpec" (list . "test") | nindent 2 }}
{{- end }}
