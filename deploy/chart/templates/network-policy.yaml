{{- if and (include "leafkeep.real" .) .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leafkeep.metadata" (list . "" dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "leafkeep.podSelector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # A rule with no peers would admit everyone, so an empty list gets no rule.
  ingress:
    {{- with .Values.networkPolicy.callers }}
    - ports: [{port: 7450, protocol: TCP}{{ if ($.Values.http).enabled }}, {port: 7452, protocol: TCP}{{ end }}]
      from: {{ toJson . }}
    {{- end }}
    {{- with .Values.networkPolicy.scrapers }}
    - ports: [{port: 7451, protocol: TCP}]
      from: {{ toJson . }}
    {{- end }}
  egress:
    {{- include "leafkeep.egress" . | nindent 4 }}
    {{- $fetches := false }}
    {{- range .Values.policy.issuers }}{{ $fetches = or $fetches (not .jwks_file) }}{{ end }}
    {{- if and (.Values.tokens).enabled $fetches }}
    - ports:
        {{- range .Values.networkPolicy.issuerPorts | default (list 443 6443) }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
      {{- with .Values.networkPolicy.issuers }}
      to: {{ toJson . }}
      {{- end }}
    {{- end }}
{{- if .Values.initOnInstall }}
---
# The init Job runs before the policy above exists, perhaps in a namespace that denies by default.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leafkeep.metadata" (list . "-init" dict) | nindent 2 }}
  annotations:
    {{- include "leafkeep.installHook" . | nindent 4 }}
    helm.sh/hook-weight: "-1"
spec:
  podSelector:
    matchLabels:
      {{- include "leafkeep.podSelector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- include "leafkeep.egress" . | nindent 4 }}
{{- end }}
{{- end }}
