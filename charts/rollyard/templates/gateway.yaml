{{- $name := include "rollyard.name" . -}}
{{- $labels := include "rollyard.componentLabels" (list . "gateway") -}}
{{- $s3 := .Values.store.s3 -}}
{{- $tls := .Values.gateway.tlsSecretName -}}
{{- if and (gt (int .Values.gateway.replicas) 1) (not $s3.bucket) }}
{{- fail "Several gateways cannot share a volume. Set store.s3.bucket, or gateway.replicas to 1." }}
{{- end }}
{{- /* A volume has one writer, so the old pod goes before the new one comes. */ -}}
{{ include "rollyard.deployment" (list . "gateway" (ternary "Recreate" "RollingUpdate" (not $s3.bucket))) }}
            - name: ROLLYARD_JUDGE
              value: {{ toJson .Values.judge | quote }}
            - name: ROLLYARD_STORE
              value: {{ toJson .Values.store | quote }}
            {{- if $tls }}
            - { name: ROLLYARD_TLS, value: /run/rollyard/tls }
            {{- end }}
          {{- with $s3.secretName }}
          envFrom: [{ secretRef: { name: {{ quote . }} } }]
          {{- end }}
          {{- include "rollyard.probes" . | nindent 10 }}
            - { name: http, containerPort: 8080 }
            - { name: https, containerPort: 8443 }
            - { name: ssh, containerPort: 2222 }
            - { name: rfb, containerPort: 5900 }
            - { name: canary, containerPort: 8081 }
          volumeMounts:
            - { name: keys, mountPath: /run/rollyard/keys, readOnly: true }
            - { name: judge, mountPath: /run/rollyard/judge, readOnly: true }
            {{- if not $s3.bucket }}
            - { name: store, mountPath: /var/lib/rollyard }
            {{- end }}
            {{- if $tls }}
            - { name: tls, mountPath: /run/rollyard/tls, readOnly: true }
            {{- end }}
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
        {{- if not $s3.bucket }}
        - { name: store, persistentVolumeClaim: { claimName: {{ $name }}-store } }
        {{- end }}
        {{- with $tls }}
        - { name: tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
{{ include "rollyard.grant" (dict "root" . "name" (print $name "-gateway-home") "namespace" .Release.Namespace
  "subjects" (include "rollyard.subject" (list . "gateway")) "rules" (include "rollyard.rules.gatewayAtHome" .)) }}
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
    {{- if $tls }}
    - { name: https, port: 8443, targetPort: https }
    {{- end }}
{{- if not $s3.bucket }}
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
{{- end }}
{{ include "rollyard.grant" (dict "root" . "name" (print (include "rollyard.clusterName" .) ".gateway")
  "subjects" (include "rollyard.subject" (list . "gateway")) "rules" (include "rollyard.rules.gatewayEverywhere" .)) }}
{{ include "rollyard.grant" (dict "root" . "name" (print $name "-user-home") "namespace" .Release.Namespace
  "subjects" (concat .Values.users .Values.viewers | default list | toJson) "rules" (include "rollyard.rules.userAtHome" .)) }}
