{{/*
The expression of a lead time. Takes the root, and the name of that time. Reversed, a name comes
before the patterns that match it, and the first match wins.
*/}}
{{- define "leafkeep.leadDays" -}}
{{- $monitoring := (index . 0).Values.monitoring }}
{{- $kind := index . 1 }}
{{- range $key := keys $monitoring.leadDaysByKey | sortAlpha | reverse }}
  {{- with get (get $monitoring.leadDaysByKey $key) $kind }}
    {{- $pattern := $key | replace "." "[.]" | replace "*" ".*" }}
    {{- printf `%d * leafkeep:version_in_use{job="leafkeep", key=~"%s"} or ` (int .) $pattern }}
  {{- end }}
{{- end }}
{{- printf `%d * leafkeep:version_in_use` (int (get $monitoring.leadDays $kind)) }}
{{- end }}
