{{- /* Refuses values that the schema allows but that are incomplete or unsafe. Renders nothing. */}}
{{- $v := .Values }}

{{- if not $v.image.repository }}
  {{- fail "Set image.repository to where you pushed the image. docs/install.md says how to build it." }}
{{- end }}
{{- if not $v.kek.secretName }}
  {{- fail "Set kek.secretName to a Secret that you made and backed up. The chart never generates a KEK, because a second one would lock you out of every key." }}
{{- end }}
{{- if contains "pin-value" (join " " $v.kek.keys) }}
  {{- fail "A pin-value in kek.keys would show in the pod's arguments. Put the PIN in the KEK's Secret, and use pin-source=/etc/leafkeep/kek/NAME." }}
{{- end }}
{{- if not (and $v.tls.secretName (or $v.tls.clientCaSecretName ($v.tokens).enabled)) }}
  {{- fail "Set tls.secretName and tls.clientCaSecretName. The chart serves only mutual TLS, or TLS with tokens.enabled." }}
{{- end }}
{{- if and ($v.tokens).enabled (not $v.policy.issuers) }}
  {{- fail "Set policy.issuers. Without an issuer, every token is refused." }}
{{- end }}
{{- if not $v.policy.rules }}
  {{- fail "Set policy.rules. Without a rule, every call is refused." }}
{{- end }}

{{- if not $v.database.secretName }}
  {{- fail "Set database.secretName to a Secret that holds a postgresql:// URI." }}
{{- end }}
{{- if eq (empty $v.witness.secretName) (empty $v.witness.claimName) }}
  {{- fail "Set exactly one of witness.secretName (a second PostgreSQL cluster) and witness.claimName (a volume, for one replica)." }}
{{- end }}
{{- if and $v.witness.claimName (gt (int $v.replicas) 1) }}
  {{- fail "A file witness serves one replica. Set replicas to 1, or use witness.secretName." }}
{{- end }}
{{- if and (eq $v.witness.secretName $v.database.secretName) (eq $v.witness.uriKey $v.database.uriKey) }}
  {{- fail "The witness must not be the database: each restart or restore would take both, and stop every stateful key." }}
{{- end }}

{{- $owned := "plaintext|dev|data-dir|database|witness|kek|listen|metrics-listen|http-listen|allow-tokens|config|tls-cert|tls-key|client-ca|policy|tree-cache-mib|drain-delay|drain-timeout" }}
{{- range $v.daemon.extraArgs }}
  {{- if regexMatch (printf "^--(%s)(=|$)" $owned) . }}
    {{- fail (printf "daemon.extraArgs must not hold %s: the chart decides that option." (first (splitList "=" .))) }}
  {{- end }}
{{- end }}
{{- range $v.extraEnv }}
  {{- if regexMatch (printf "^LEAFKEEP_(%s)$" (upper $owned | replace "-" "_")) .name }}
    {{- fail (printf "extraEnv must not hold %s: the chart decides that option." .name) }}
  {{- end }}
{{- end }}

{{- if and $v.monitoring.serviceMonitor $v.networkPolicy.enabled (not $v.networkPolicy.scrapers) }}
  {{- fail "Set networkPolicy.scrapers to your Prometheus, or the network policy will hide the metrics from it." }}
{{- end }}
{{- if contains "--next-leaf" (join " " $v.maintenance) }}
  {{- fail "maintenance must not hold --next-leaf: no value may vouch for a key, since a tool might apply it again. Run a plain reseed, and then `leafkeep key confirm NAME --next-leaf N`." }}
{{- end }}
{{- if and $v.maintenance .Release.IsInstall }}
  {{- fail "An install must not run maintenance. Render that Job with `helm template --is-upgrade`, as in docs/kubernetes.md." }}
{{- end }}
