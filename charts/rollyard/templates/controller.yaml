{{- $name := include "rollyard.name" . -}}
{{- $subjects := include "rollyard.subject" (list . "controller") -}}
{{ include "rollyard.deployment" (list . "controller" "RollingUpdate") }}
          {{- include "rollyard.probes" . | nindent 10 }}
          volumeMounts:
            - { name: keys, mountPath: /run/rollyard/keys, readOnly: true }
      volumes:
        - name: keys
          secret:
            secretName: {{ $name }}-keys
            items:
              - { key: signing-key, path: signing-key }
              - { key: token-key, path: token-key }
              - { key: signing-key.pub, path: signing-key.pub }
{{ include "rollyard.grant" (dict "root" . "name" (print $name "-controller-home") "namespace" .Release.Namespace
  "subjects" $subjects "rules" (include "rollyard.rules.controllerAtHome" .)) }}
{{ include "rollyard.grant" (dict "root" . "name" (include "rollyard.clusterName" .) "namespace" "default"
  "subjects" $subjects "rules" (include "rollyard.rules.controllerInDefault" .)) }}
