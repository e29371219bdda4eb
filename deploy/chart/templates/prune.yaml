{{- if and (include "leafkeep.real" .) .Values.prune.schedule -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- /* A CronJob's name may have only 52 letters. */}}
  {{- $metadata := include "leafkeep.metadata" (list . "" dict) | fromYaml }}
  {{- set $metadata "name" (print (trunc 44 $metadata.name | trimSuffix "-") "-pruning") | toYaml | nindent 2 }}
spec:
  schedule: {{ quote .Values.prune.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      {{- include "leafkeep.job" (list . (list "prune" (printf "--keep-days=%d" (int .Values.prune.keepDays)) "--yes")) | nindent 6 }}
{{- end }}
