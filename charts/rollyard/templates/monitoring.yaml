{{- $name := include "rollyard.name" . -}}
{{- $labels := merge (include "rollyard.labels" . | fromYaml) .Values.monitoring.labels -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  labels: {{- include "rollyard.componentLabels" (list . "metrics") | nindent 4 }}
spec:
  clusterIP: None
  # A runner that is stopping may still have episodes.
  publishNotReadyAddresses: true
  selector: {{- include "rollyard.labels" . | nindent 4 }}
  ports: [{ name: metrics, port: 9090, targetPort: metrics }]
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: {{- include "rollyard.componentLabels" (list . "metrics") | nindent 6 }}
  # `namespace` is to be the Rollouts', and not the services'.
  endpoints: [{ port: metrics, honorLabels: true }]
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.grafanaDashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-grafana
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  rollyard.json: {{ .Files.Get "files/grafana.json" | quote }}
{{- end }}
