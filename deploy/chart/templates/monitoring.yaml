{{- $name := include "leafkeep.name" . }}
{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "leafkeep.metadata" (list . "" $monitoring.labels) | nindent 2 }}
spec:
  jobLabel: leafkeep-job
  selector:
    matchLabels:
      leafkeep-job: {{ $name }}
  endpoints:
    - {port: metrics, interval: 15s}
{{- end }}
{{- if $monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "leafkeep.metadata" (list . "" $monitoring.labels) | nindent 2 }}
spec:
  {{- .Files.Get "monitoring/rules.yml"
      | replace `job="leafkeep"` (printf `namespace="%s", job="%s"` .Release.Namespace $name)
      | replace "runbook_url: docs/runbook.md" (print "runbook_url: " $monitoring.runbookUrl)
      | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leafkeep.metadata" (list . "-dashboard" (dict "grafana_dashboard" "1")) | nindent 2 }}
data:
  leafkeep.json: |
    {{- .Files.Get "monitoring/dashboard.json" | nindent 4 }}
{{- end }}
