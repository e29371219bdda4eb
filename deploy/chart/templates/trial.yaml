{{- /* It listens on the pod's loopback alone, which is where a port-forward arrives. */}}
{{- if and .Values.enabled .Values.trial }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "leafkeep.metadata" (list . "-trial" dict) | nindent 2 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- include "leafkeep.podSelector" . | nindent 6 }}
      app.kubernetes.io/component: trial
  template:
    metadata:
      labels:
        {{- include "leafkeep.podSelector" . | nindent 8 }}
        app.kubernetes.io/component: trial
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "leafkeep.pod" . | nindent 6 }}
      containers:
        - {{ include "leafkeep.program" . | indent 10 | trim }}
          args: [serve, --dev, --data-dir=/trial/data]
          readinessProbe:
            exec: {command: [leafkeep, --plaintext, key, list]}
            periodSeconds: 3
            timeoutSeconds: 3
          volumeMounts:
            - {name: trial, mountPath: /trial}
      volumes:
        - {name: trial, emptyDir: {}}
{{- end }}
