{{- if include "leafkeep.real" . }}
apiVersion: v1
kind: Service
metadata:
  {{- include "leafkeep.metadata" (list . "" dict) | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "leafkeep.daemonSelector" . | nindent 4 }}
  ports:
    # A proxy must pass the bytes through, since the caller's certificate is its identity.
    - {name: grpc, port: 7450, targetPort: grpc, appProtocol: tls}
    {{- if (.Values.http).enabled }}
    - {name: https, port: 7452, targetPort: https, appProtocol: tls}
    {{- end }}
---
# Resolves to every ready replica, for clients that balance their own calls. The metrics are only
# here, so that a load balancer never exposes them.
apiVersion: v1
kind: Service
metadata:
  {{- include "leafkeep.metadata" (list . "-headless" (dict "leafkeep-job" (include "leafkeep.name" .))) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "leafkeep.daemonSelector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 7450, targetPort: grpc, appProtocol: tls}
    {{- if (.Values.http).enabled }}
    - {name: https, port: 7452, targetPort: https, appProtocol: tls}
    {{- end }}
    - {name: metrics, port: 7451, targetPort: metrics, appProtocol: http}
{{- end }}
