{{ include "rollyard.deployment" (list . "runner" 1 "Recreate") }}
          volumeMounts:
            - { name: gateway-token, mountPath: /run/rollyard/gateway, readOnly: true }
      volumes:
        - name: gateway-token
          projected:
            sources:
              - serviceAccountToken: { path: token, audience: gateway.rollyard.dev }
