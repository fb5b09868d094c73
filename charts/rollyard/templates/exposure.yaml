{{- /* Tokens cross these, so neither comes without TLS. VNC has no encryption, and stays inside. */ -}}
{{- $name := print (include "rollyard.name" .) "-gateway" -}}
{{- $labels := include "rollyard.componentLabels" (list . "gateway") -}}
{{- with .Values.gateway.loadBalancer }}
{{- if .enabled }}
{{- $_ := required "gateway.loadBalancer needs gateway.tlsSecretName" $.Values.gateway.tlsSecretName }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-external
  labels: {{- $labels | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  type: LoadBalancer
  # Keeps callers' addresses, by which the gateway limits them.
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: {{ toJson .sourceRanges }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: https, port: 443, targetPort: https }
    - { name: ssh, port: 2222, targetPort: ssh }
{{- end }}
{{- end }}
{{- with .Values.gateway.ingress }}
{{- if .enabled }}
{{- $host := required "gateway.ingress needs a host" .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ required "gateway.ingress needs a tlsSecretName" .tlsSecretName | quote }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { name: http } } }
{{- end }}
{{- end }}
