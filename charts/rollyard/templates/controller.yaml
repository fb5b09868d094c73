{{- $name := include "rollyard.name" . -}}
{{- $subjects := include "rollyard.subject" (list . "controller") -}}
{{ include "rollyard.deployment" (list . "controller" .Values.controller.replicas "RollingUpdate") }}
          volumeMounts:
            - { name: keys, mountPath: /run/rollyard/keys, readOnly: true }
      volumes:
        - name: keys
          secret:
            secretName: {{ $name }}-keys
            items:
              - { key: signing-key, path: signing-key }
              - { key: signing-key.pub, path: signing-key.pub }
{{ include "rollyard.grant" (dict "root" . "name" (print $name "-controller-home") "namespace" .Release.Namespace
  "subjects" $subjects "rules" (include "rollyard.rules.controllerAtHome" .)) }}
{{ include "rollyard.grant" (dict "root" . "name" (include "rollyard.clusterName" .) "namespace" "default"
  "subjects" $subjects "rules" (include "rollyard.rules.controllerInDefault" .)) }}
