{{- if and (include "leafkeep.real" .) (gt (int .Values.replicas) 1) -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "leafkeep.metadata" (list . "" dict) | nindent 2 }}
spec:
  maxUnavailable: 1
  # While a store is down no replica is ready, which must not block the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "leafkeep.daemonSelector" . | nindent 6 }}
{{- end }}
