{{- $images := dict
  "browser" (dict "env" "browser")
  "workspace" (dict "env" "workspace" "sandbox" "workspaceSandbox")
  "verilog" (dict "env" "verilog" "sandbox" "verilogSandbox") -}}
{{- $environments := dict -}}
{{- range $environment, $own := $images -}}
{{- range $container, $key := $own -}}
{{- $_ := set $own $container (include "rollyard.image" (list $ $key)) -}}
{{- end -}}
{{- $spec := dict "images" (merge $own (dict "prepared" true) (pick $.Values.images "pullPolicy" "pullSecrets")) -}}
{{- $_ := set $environments $environment (merge $spec (get $.Values.environments $environment)) -}}
{{- end -}}

{{- /* Applies the CRDs, makes or rotates the keys, and gives each namespace the built-ins. */ -}}
{{ include "rollyard.hook" (list . "install" "pre-install,pre-upgrade,pre-rollback") }}
            - name: ROLLYARD_BUILT_INS
              value: {{ dict "environments" $environments "tasks" .Values.builtInTasks | toJson | quote }}
            - name: ROLLYARD_KEYS
              value: {{ toJson .Values.keys | quote }}
---
{{- /* Removes the pods, once no controller is left to replace them. */}}
{{ include "rollyard.hook" (list . "uninstall" "post-delete") }}
