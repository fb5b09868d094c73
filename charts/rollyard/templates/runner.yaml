{{ include "rollyard.deployment" (list . "runner" "RollingUpdate") }}
          {{- include "rollyard.probes" . | nindent 10 }}
          volumeMounts:
            - { name: gateway-token, mountPath: /run/rollyard/gateway, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        - name: gateway-token
          projected:
            sources:
              - serviceAccountToken: { path: token, audience: gateway.rollyard.dev }
{{ include "rollyard.grant" (dict "root" . "name" (print (include "rollyard.name" .) "-runner-home") "namespace" .Release.Namespace
  "subjects" (include "rollyard.subject" (list . "runner")) "rules" (include "rollyard.rules.runnerAtHome" .)) }}
