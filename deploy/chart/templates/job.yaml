{{- /*
Prepares the stores before the first install. An upgrade never runs it: `serve` migrates by itself,
and a witness that has gone missing must stop a rollout, and not be made anew.
*/}}
{{- if and (include "leafkeep.real" .) (or .Values.initOnInstall .Values.maintenance) }}
{{- $args := .Values.maintenance | default (list "init") }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "leafkeep.metadata" (list . (print "-" (first $args)) dict) | nindent 2 }}
  annotations:
    {{- include "leafkeep.installHook" . | nindent 4 }}
spec:
  {{- include "leafkeep.job" (list . $args) | nindent 2 }}
{{- end }}
