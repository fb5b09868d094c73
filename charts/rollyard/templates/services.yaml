{{- $subjects := list -}}
{{- range list "controller" "gateway" "runner" -}}
{{- $subjects = concat $subjects (include "rollyard.subject" (list $ .) | fromJsonArray) -}}
{{- end -}}
{{ include "rollyard.grant" (dict "root" . "name" (print (include "rollyard.clusterName" .) ".services")
  "subjects" (toJson $subjects) "rules" (include "rollyard.rules.servicesEverywhere" .)) }}
