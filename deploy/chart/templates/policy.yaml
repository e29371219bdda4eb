{{- if include "leafkeep.real" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leafkeep.metadata" (list . "-policy" dict) | nindent 2 }}
data:
  policy.json: |
    {{- toPrettyJson .Values.policy | nindent 4 }}
{{- end }}
