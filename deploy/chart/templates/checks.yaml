{{- /* Refuses values that the schema allows but that are incomplete or unsafe. It names them all at once, and renders nothing. */}}
{{- $v := .Values }}
{{- $faults := list }}

{{- if not $v.image.repository }}
  {{- $faults = append $faults "Set image.repository to where you pushed the image. docs/install.md says how to build it." }}
{{- end }}
{{- if and $v.trial (or $v.kek.secretName $v.kek.inMemory $v.database.secretName $v.witness.secretName $v.witness.claimName $v.tls.secretName $v.policy.rules) }}
  {{- $faults = append $faults "A trial has its own stores and KEK, no TLS and no policy, and would ignore yours. Leave out either trial or those values." }}
{{- end }}

{{- if not $v.trial }}
{{- if and $v.kek.inMemory (not $v.initContainers) }}
  {{- $faults = append $faults "Set initContainers to one that writes the KEK into the volume `kek`." }}
{{- end }}
{{- if eq (empty $v.kek.secretName) (not $v.kek.inMemory) }}
  {{- $faults = append $faults "Set either kek.secretName, to a Secret that you made and backed up, or kek.inMemory. The chart never generates a KEK, because a second one would lock you out of every key." }}
{{- end }}
{{- if contains "pin-value" (join " " $v.kek.keys) }}
  {{- $faults = append $faults "A pin-value in kek.keys would show in the pod's arguments. Put the PIN in the KEK's Secret, and use pin-source=/etc/leafkeep/kek/NAME." }}
{{- end }}
{{- if not (and $v.tls.secretName (or $v.tls.clientCaSecretName $v.tokens.enabled)) }}
  {{- $faults = append $faults "Set tls.secretName and tls.clientCaSecretName. The chart serves only mutual TLS, or TLS with tokens.enabled." }}
{{- end }}
{{- if and $v.tokens.enabled (not $v.policy.issuers) }}
  {{- $faults = append $faults "Set policy.issuers. Without an issuer, every token is refused." }}
{{- end }}
{{- if not $v.policy.rules }}
  {{- $faults = append $faults "Set policy.rules. Without a rule, every call is refused." }}
{{- end }}

{{- if not $v.database.secretName }}
  {{- $faults = append $faults "Set database.secretName to a Secret that holds a postgresql:// URI." }}
{{- end }}
{{- if eq (empty $v.witness.secretName) (empty $v.witness.claimName) }}
  {{- $faults = append $faults "Set exactly one of witness.secretName (a second PostgreSQL cluster) and witness.claimName (a volume, for one replica)." }}
{{- end }}
{{- if and $v.witness.claimName (gt (int $v.replicas) 1) }}
  {{- $faults = append $faults "A file witness serves one replica. Set replicas to 1, or use witness.secretName." }}
{{- end }}
{{- if and $v.database.secretName (eq $v.witness.secretName $v.database.secretName) (eq $v.witness.uriKey $v.database.uriKey) }}
  {{- $faults = append $faults "The witness must not be the database: each restart or restore would take both, and stop every stateful key." }}
{{- end }}

{{- $owned := "plaintext|dev|data-dir|database|witness|kek|listen|metrics-listen|http-listen|allow-tokens|config|tls-cert|tls-key|client-ca|policy|tree-cache-mib|drain-delay|drain-timeout" }}
{{- range $v.daemon.extraArgs }}
  {{- if regexMatch (printf "^--(%s)(=|$)" $owned) . }}
    {{- $faults = append $faults (printf "daemon.extraArgs must not hold %s: the chart decides that option." (first (splitList "=" .))) }}
  {{- end }}
{{- end }}
{{- range $v.extraEnv }}
  {{- if regexMatch (printf "^LEAFKEEP_(%s)$" (upper $owned | replace "-" "_")) .name }}
    {{- $faults = append $faults (printf "extraEnv must not hold %s: the chart decides that option." .name) }}
  {{- end }}
{{- end }}

{{- if and $v.monitoring.serviceMonitor $v.networkPolicy.enabled (not $v.networkPolicy.scrapers) }}
  {{- $faults = append $faults "Set networkPolicy.scrapers to your Prometheus, or the network policy will hide the metrics from it." }}
{{- end }}
{{- if contains "--next-leaf" (join " " $v.maintenance) }}
  {{- $faults = append $faults "maintenance must not hold --next-leaf: no value may vouch for a key, since a tool might apply it again. Run a plain reseed, and then `leafkeep key confirm NAME --next-leaf N`." }}
{{- end }}
{{- if and $v.maintenance .Release.IsInstall }}
  {{- $faults = append $faults "An install must not run maintenance. Render that Job with `helm template --is-upgrade`, as in docs/kubernetes.md." }}
{{- end }}
{{- if and $v.prune.schedule $v.witness.claimName }}
  {{- $faults = append $faults "A Job cannot run beside a daemon that has a file witness. Leave out prune.schedule, and prune with `kubectl exec`." }}
{{- end }}
{{- end }}

{{- if and $v.enabled $faults }}
  {{- $hint := ternary "" "\nTo try Leafkeep out with no more than an image, set trial=true." (or $v.trial (not (empty $v.database.secretName))) }}
  {{- fail (printf "The values need %d change(s):\n- %s%s" (len $faults) (join "\n- " $faults) $hint) }}
{{- end }}
