{{- if include "leafkeep.real" . }}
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
      | replace "successor\n        expr: 60 * leafkeep:version_in_use"
          (print "successor\n        expr: " (include "leafkeep.leadDays" (list . "successor")))
      | replace "running_out\n        expr: 30 * leafkeep:version_in_use"
          (print "running_out\n        expr: " (include "leafkeep.leadDays" (list . "runningOut")))
      | replace "expr: 21 * leafkeep:certificate" (printf "expr: %d * leafkeep:certificate" (int $monitoring.leadDays.certificate))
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
{{- end }}
