{{ include "rollyard.deployment" (list . "runner" 1 "Recreate") }}
          volumeMounts:
            - { name: gateway-token, mountPath: /run/rollyard/gateway, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        - name: gateway-token
          projected:
            sources:
              - serviceAccountToken: { path: token, audience: gateway.rollyard.dev }
