{{- if and (include "leafkeep.real" .) .Values.tls.issuerRef -}}
{{- $name := include "leafkeep.name" . -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "leafkeep.metadata" (list . "" dict) | nindent 2 }}
spec:
  secretName: {{ quote .Values.tls.secretName }}
  issuerRef: {{ toJson .Values.tls.issuerRef }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  usages: [digital signature, server auth]
  dnsNames:
    {{- range list $name (print $name "-headless") }}
    - {{ . }}
    - {{ . }}.{{ $.Release.Namespace }}
    - {{ . }}.{{ $.Release.Namespace }}.svc
    - {{ . }}.{{ $.Release.Namespace }}.svc.{{ $.Values.tls.clusterDomain | default "cluster.local" }}
    {{- end }}
    {{- with .Values.tls.extraDnsNames }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
