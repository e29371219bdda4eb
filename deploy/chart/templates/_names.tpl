{{/* Short enough to take a suffix such as "-headless". */}}
{{- define "leafkeep.name" -}}
{{- ternary .Release.Name (print .Release.Name "-leafkeep") (contains "leafkeep" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* Every pod of the release, Jobs included. */}}
{{- define "leafkeep.podSelector" -}}
app.kubernetes.io/name: leafkeep
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "leafkeep.daemonSelector" -}}
{{ include "leafkeep.podSelector" . }}
app.kubernetes.io/component: daemon
{{- end }}

{{/* Takes the root, a suffix for the name, and more labels. */}}
{{- define "leafkeep.metadata" -}}
{{- $root := index . 0 -}}
name: {{ include "leafkeep.name" $root }}{{ index . 1 }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "leafkeep.podSelector" $root | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  {{- with index . 2 }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{/* Not empty if the release is a real installation: enabled, and no trial. */}}
{{- define "leafkeep.real" -}}
{{- if and .Values.enabled (not .Values.trial) }}true{{ end }}
{{- end }}
