{{- $name := include "rollyard.name" . -}}
{{- $labels := include "rollyard.componentLabels" (list . "gateway") -}}
{{- /* The store's volume has one writer, so the old pod goes before the new one comes. */ -}}
{{ include "rollyard.deployment" (list . "gateway" 1 "Recreate") }}
            - name: ROLLYARD_JUDGE
              value: {{ toJson .Values.judge | quote }}
          ports:
            - { name: http, containerPort: 8080 }
            - { name: ssh, containerPort: 2222 }
            - { name: rfb, containerPort: 5900 }
            - { name: canary, containerPort: 8081 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
          volumeMounts:
            - { name: keys, mountPath: /run/rollyard/keys, readOnly: true }
            - { name: judge, mountPath: /run/rollyard/judge, readOnly: true }
            - { name: store, mountPath: /var/lib/rollyard }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        - { name: keys, secret: { secretName: {{ $name }}-keys } }
        - name: judge
          projected:
            {{- /* Optional, so that a missing Secret stops the judge and not the gateway. */}}
            {{- $sources := list }}
            {{- range $provider, $settings := .Values.judge.providers }}
            {{- with $settings.secretName }}
            {{- $items := list (dict "key" ($settings.secretKey | default "apiKey") "path" $provider) }}
            {{- $sources = append $sources (dict "secret" (dict "name" . "optional" true "items" $items)) }}
            {{- end }}
            {{- end }}
            sources: {{ toJson $sources }}
        - { name: store, persistentVolumeClaim: { claimName: {{ $name }}-store } }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-gateway
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
    - { name: ssh, port: 2222, targetPort: ssh }
    - { name: rfb, port: 5900, targetPort: rfb }
    - { name: canary, port: 8081, targetPort: canary }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}-store
  labels: {{- $labels | nindent 4 }}
  annotations:
    # Results outlive the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: {{ .Values.store.size | quote }} } }
  {{- with .Values.store.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
{{ include "rollyard.grant" (dict "root" . "name" (print (include "rollyard.clusterName" .) ".gateway")
  "subjects" (include "rollyard.subject" (list . "gateway")) "rules" (include "rollyard.rules.gatewayEverywhere" .)) }}
{{ include "rollyard.grant" (dict "root" . "name" (print $name "-user-home") "namespace" .Release.Namespace
  "subjects" (concat .Values.users .Values.viewers | default list | toJson) "rules" (include "rollyard.rules.userAtHome" .)) }}
