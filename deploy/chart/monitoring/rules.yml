# Recording rules and alerts; docs/monitoring.md explains them.
#
# Plain Prometheus loads this file as it is. The chart narrows each selector of the job to its own
# release, sets the lead times, and gives the runbook its address.
groups:
  - name: leafkeep-keys
    rules:
      # Every replica reports every key version, so these take one reading and never a sum.
      - record: leafkeep:signatures_remaining
        expr: |
          min by (namespace, job, key, version, algorithm)
            (leafkeep_signatures_remaining{job="leafkeep"})
      # Other sites' leaves are no part of the whole. Only a version that has some reports them.
      - record: leafkeep:signatures_remaining:ratio
        expr: |
          min by (namespace, job, key, version, algorithm) (
            leafkeep_signatures_remaining{job="leafkeep"} / (
              leafkeep_signatures_capacity{job="leafkeep"} - leafkeep_leaves_elsewhere{job="leafkeep"}
              or leafkeep_signatures_capacity{job="leafkeep"}
            )
          )
      - record: leafkeep:signatures_before_reserve
        expr: |
          min by (namespace, job, key, version, algorithm)
            (clamp_min(leafkeep_signatures_remaining{job="leafkeep"} - leafkeep_key_reserve{job="leafkeep"}, 0))

      # For each enabled version, 1 if it is the primary and 0 if not. A replica that is cut off from
      # the stores may be wrong about both, so only the replica with the latest sweep is heard.
      - record: leafkeep:version_is_primary
        expr: |
          max by (namespace, job, key, version, algorithm) (
            leafkeep_key_primary{job="leafkeep"}
            and leafkeep_key_state{job="leafkeep"} == 1
            and on (namespace, job, instance)
              bottomk by (namespace, job) (1, leafkeep_last_sweep_age_seconds{job="leafkeep"})
          )

      # An import, an advance or a hand-over spends leaves at a stroke, which says nothing about tomorrow.
      - record: leafkeep:leaves_signed
        expr: |
          max by (namespace, job, key, version, algorithm) (
            (
              leafkeep_leaves_used{job="leafkeep"} - leafkeep_leaves_elsewhere{job="leafkeep"}
              or leafkeep_leaves_used{job="leafkeep"}
            ) - leafkeep_leaves_skipped{job="leafkeep"}
          )

      # Present while callers sign with a version that is not the primary. The last signatures of one
      # that has just been replaced do not count, or each promotion would leave an alert behind.
      - record: leafkeep:version_named
        expr: |
          leafkeep:leaves_signed{job="leafkeep"} > min_over_time(leafkeep:leaves_signed{job="leafkeep"}[5m])
          and max_over_time(leafkeep:version_is_primary{job="leafkeep"}[10m]) == 0
      - record: leafkeep:version_in_use
        expr: |
          leafkeep:version_is_primary{job="leafkeep"} == 1
          or present_over_time(leafkeep:version_named{job="leafkeep"}[7d])
            and leafkeep:version_is_primary{job="leafkeep"}

      # rate() would take the fall after a restore for a reset, and count the key's whole life again.
      - record: leafkeep:version_leaves_per_day:1d
        expr: leafkeep:leaves_signed{job="leafkeep"} - min_over_time(leafkeep:leaves_signed{job="leafkeep"}[1d])
      - record: leafkeep:version_leaves_per_day:7d
        expr: (leafkeep:leaves_signed{job="leafkeep"} - min_over_time(leafkeep:leaves_signed{job="leafkeep"}[7d])) / 7
      - record: leafkeep:version_leaves_per_day
        expr: |
          leafkeep:version_leaves_per_day:1d{job="leafkeep"} > leafkeep:version_leaves_per_day:7d{job="leafkeep"}
          or leafkeep:version_leaves_per_day:7d{job="leafkeep"}
      - record: leafkeep:leaves_per_day:1d
        expr: sum by (namespace, job, key) (leafkeep:version_leaves_per_day:1d{job="leafkeep"})
      - record: leafkeep:leaves_per_day:7d
        expr: sum by (namespace, job, key) (leafkeep:version_leaves_per_day:7d{job="leafkeep"})
      - record: leafkeep:leaves_per_day
        expr: |
          leafkeep:leaves_per_day:1d{job="leafkeep"} > leafkeep:leaves_per_day:7d{job="leafkeep"}
          or leafkeep:leaves_per_day:7d{job="leafkeep"}

      # The daemons work this out from the ledger. One that is cut off has an old figure.
      - record: leafkeep:days_left
        expr: |
          max by (namespace, job, key, version, algorithm) (
            leafkeep_key_days_left{job="leafkeep"}
            and on (namespace, job, instance)
              bottomk by (namespace, job) (1, leafkeep_last_sweep_age_seconds{job="leafkeep"})
          ) and leafkeep:version_in_use{job="leafkeep"}

      # The lead times: how many days ahead each alert warns.
      - record: leafkeep:lead_days:successor
        expr: 60 * leafkeep:version_in_use{job="leafkeep"}
      - record: leafkeep:lead_days:running_out
        expr: 30 * leafkeep:version_in_use{job="leafkeep"}

      # The share that is left says little, so it counts only where the time is not known to be long.
      - alert: LeafkeepKeyLow
        expr: |
          leafkeep:signatures_remaining:ratio{job="leafkeep"} < 0.1
          and leafkeep:signatures_before_reserve{job="leafkeep"} > 0
          and leafkeep:version_in_use{job="leafkeep"}
          unless leafkeep:days_left{job="leafkeep"} >= leafkeep:lead_days:successor{job="leafkeep"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} has {{ $value | humanizePercentage }} of its signatures left."
          runbook_url: docs/runbook.md#key-running-out
      - alert: LeafkeepKeyRunningOut
        expr: leafkeep:days_left{job="leafkeep"} > 0 < leafkeep:lead_days:running_out{job="leafkeep"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'Key {{ $labels.key }} v{{ $labels.version }} lasts {{ $value | printf "%.1f" }} more days at its present rate.'
          runbook_url: docs/runbook.md#key-running-out

      - record: leafkeep:version_leaves:5m
        expr: leafkeep:leaves_signed{job="leafkeep"} - min_over_time(leafkeep:leaves_signed{job="leafkeep"}[5m])
      - record: leafkeep:version_leaves:15m
        expr: leafkeep:leaves_signed{job="leafkeep"} - min_over_time(leafkeep:leaves_signed{job="leafkeep"}[15m])
      # A release is a burst that stops. So a pace counts once it has lasted, or has taken a large bite.
      - record: leafkeep:version_leaves_per_hour:rush
        expr: |
          12 * leafkeep:version_leaves:5m{job="leafkeep"}
          and (
            leafkeep:version_leaves:5m{job="leafkeep"} offset 5m > 0 and leafkeep:version_leaves:5m{job="leafkeep"} offset 10m > 0
            or leafkeep:version_leaves:15m{job="leafkeep"} >= 100 > leafkeep:signatures_before_reserve{job="leafkeep"} / 4
          )
      # A busy key that reaches its end at its usual pace, with a successor, is no runaway.
      - alert: LeafkeepKeyDraining
        expr: |
          leafkeep:signatures_before_reserve{job="leafkeep"} / leafkeep:version_leaves_per_hour:rush{job="leafkeep"} > 0 < 2
          unless (
            24 * leafkeep:version_leaves_per_hour:rush{job="leafkeep"}
              < on (namespace, job, key) group_left () 4 * leafkeep:leaves_per_day:7d{job="leafkeep"}
            and on (namespace, job, key) leafkeep_key_successor{job="leafkeep"} == 1
          )
        labels: {severity: critical}
        annotations:
          summary: 'Key {{ $labels.key }} v{{ $labels.version }} will be empty in {{ $value | printf "%.1f" }} hours. Find the caller, and stop it.'
          description: >-
            This counts the callers of the last hour:
            leafkeep audit export --key {{ $labels.key }} --since "$(date -u -d -1hour +%FT%TZ)"
            | jq -r .caller | sort | uniq -c | sort -rn
          runbook_url: docs/runbook.md#a-runaway-caller

      # These two wait, so that an automatic promotion wakes nobody.
      - alert: LeafkeepKeyOnReserve
        expr: |
          leafkeep:signatures_remaining{job="leafkeep"} > 0
          and leafkeep:signatures_before_reserve{job="leafkeep"} == 0
          and leafkeep:version_in_use{job="leafkeep"}
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} has only its reserve left, and refuses ordinary callers."
          runbook_url: docs/runbook.md#key-running-out
      - alert: LeafkeepKeyExhausted
        expr: leafkeep:signatures_remaining{job="leafkeep"} == 0 and leafkeep:version_in_use{job="leafkeep"}
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} has no signatures left."
          runbook_url: docs/runbook.md#key-running-out

      - alert: LeafkeepNoSuccessor
        expr: |
          leafkeep:version_is_primary{job="leafkeep"} == 1
          and (
            leafkeep:days_left{job="leafkeep"} < leafkeep:lead_days:successor{job="leafkeep"}
            or leafkeep:signatures_remaining:ratio{job="leafkeep"} < 0.2 unless leafkeep:days_left{job="leafkeep"}
          )
          unless on (namespace, job, key) leafkeep_key_successor{job="leafkeep"} == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Key {{ $labels.key }} nears its end, and has no later version to take over."
          runbook_url: docs/runbook.md#key-running-out
      - alert: LeafkeepGenerationFailed
        expr: max by (namespace, job, key, version, algorithm) (leafkeep_key_state{job="leafkeep"}) == 4
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Version {{ $labels.version }} of key {{ $labels.key }} could not be generated."
          runbook_url: docs/runbook.md#key-running-out
      - alert: LeafkeepGenerationQueued
        expr: min by (namespace, job, key, version, algorithm) (leafkeep_key_generation_queued{job="leafkeep"}) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Version {{ $labels.version }} of key {{ $labels.key }} has waited an hour behind other generations."
          runbook_url: docs/runbook.md#generation-queued

      # Only few-time keys report their security.
      - alert: LeafkeepFewTimeLimit
        expr: |
          min by (namespace, job, key, version, algorithm) (leafkeep_key_security_bits{job="leafkeep"})
          and leafkeep:signatures_remaining:ratio{job="leafkeep"} > 0 < 0.25
          and leafkeep:version_in_use{job="leafkeep"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Few-time key {{ $labels.key }} v{{ $labels.version }} nears its limit, at {{ $value | printf "%.0f" }} bits of security.'
          runbook_url: docs/runbook.md#key-running-out

      - alert: LeafkeepWitnessBehind
        expr: |
          max by (namespace, job, key, version, algorithm) (leafkeep_key_witness_behind{job="leafkeep"}) == 1
          and on (namespace, job, key, version)
            (leafkeep:version_in_use{job="leafkeep"} or leafkeep_key_successor{job="leafkeep"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} cannot sign: its mark in the witness is behind, missing or damaged."
          runbook_url: docs/runbook.md#unconfirmed-keys

      # A replica that is cut off keeps its last figures. So the rules that use this one hear only the
      # replicas that have just swept, or all if none has.
      - record: leafkeep:replica_fresh
        expr: leafkeep_last_sweep_age_seconds{job="leafkeep"} < 60

      - record: leafkeep:version_unconfirmed
        expr: |
          max by (namespace, job, key, version, algorithm) (
            leafkeep_key_unconfirmed{job="leafkeep"} * (leafkeep_key_state{job="leafkeep"} == bool 1)
            and on (namespace, job, instance) leafkeep:replica_fresh{job="leafkeep"}
          )
          or max by (namespace, job, key, version, algorithm)
            (leafkeep_key_unconfirmed{job="leafkeep"} * (leafkeep_key_state{job="leafkeep"} == bool 1))
      - alert: LeafkeepKeyUnconfirmed
        expr: leafkeep:version_unconfirmed{job="leafkeep"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} cannot sign until a person confirms its next leaf."
          runbook_url: docs/runbook.md#unconfirmed-keys

      - record: leafkeep:store_current
        expr: |
          min by (namespace, job, store) (
            leafkeep_store_current{job="leafkeep"}
            and on (namespace, job, instance) leafkeep:replica_fresh{job="leafkeep"}
          )
          or min by (namespace, job, store) (leafkeep_store_current{job="leafkeep"})
      - alert: LeafkeepStoreNotCurrent
        expr: leafkeep:store_current{job="leafkeep"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.store }} is not current for every key, so a restart of the other store would stop signing."
          runbook_url: docs/runbook.md#restart-a-store

      # One series for each version, which outlasts its pods. A version counts once it is generated,
      # because the next attempt at one that failed may start lower.
      - record: leafkeep:leaves_used
        expr: |
          max by (namespace, job, key, version, algorithm) (
            leafkeep_leaves_used{job="leafkeep"} and leafkeep_key_state{job="leafkeep"} > 0 < 4
            and on (namespace, job, instance) leafkeep:replica_fresh{job="leafkeep"}
          )
          or max by (namespace, job, key, version, algorithm)
            (leafkeep_leaves_used{job="leafkeep"} and leafkeep_key_state{job="leafkeep"} > 0 < 4)
      # The window must span the outage before a restore. The offset allows for a replica that lags.
      - record: leafkeep:leaves_fallen
        expr: |
          max_over_time(leafkeep:leaves_used{job="leafkeep"}[30d] offset 2m) - leafkeep:leaves_used{job="leafkeep"} > 0
          or 0 * leafkeep:leaves_used{job="leafkeep"}

      # A restore of the database alone does not lower the count, since it follows the witness too.
      # The first half lasts while the version could sign those leaves again, and otherwise an hour.
      # The second sees a fall that signing made up between two evaluations.
      - alert: LeafkeepLeavesFell
        expr: |
          (
            max_over_time(leafkeep:leaves_fallen{job="leafkeep"}[1h]) > 0
            unless (leafkeep:leaves_fallen{job="leafkeep"} offset 1h > 0
              unless leafkeep:version_is_primary{job="leafkeep"})
          ) or (
            max by (namespace, job, key, version, algorithm) (resets(leafkeep_leaves_used{job="leafkeep"}[1h])) > 0
            unless on (namespace, job, key, version) max_over_time(leafkeep_key_state{job="leafkeep"}[65m]) == 4
          )
        labels: {severity: critical}
        annotations:
          summary: "Key {{ $labels.key }} v{{ $labels.version }} shows fewer leaves used than before. Both stores may have gone back."
          runbook_url: docs/runbook.md#unconfirmed-keys
      - alert: LeafkeepVersionLost
        expr: max by (namespace, job) (leafkeep_versions_lost{job="leafkeep"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The database has lost {{ $value }} key versions that the witness knows."
          runbook_url: docs/runbook.md#rollback-seen

  - name: leafkeep-daemons
    rules:
      # A daemon may count one of these five events before its first scrape, or during an outage,
      # which increase() never sees. So any count above zero fires, unless it is the last one from
      # before this hour.
      - alert: LeafkeepRollbackSeen
        expr: |
          count by (namespace, job) (
            increase(leafkeep_rollbacks_seen_total{job="leafkeep"}[1h]) > 0
            or max_over_time(leafkeep_rollbacks_seen_total{job="leafkeep"}[1h]) > 0
              unless max_over_time(leafkeep_rollbacks_seen_total{job="leafkeep"}[1h])
                == last_over_time(leafkeep_rollbacks_seen_total{job="leafkeep"}[1d] offset 1h)
          )
        labels: {severity: critical}
        annotations:
          summary: The database went back in time, and leaves were skipped to keep up with the witness.
          runbook_url: docs/runbook.md#rollback-seen
      - alert: LeafkeepLeavesWasted
        expr: |
          count by (namespace, job) (
            increase(leafkeep_leaves_wasted_total{job="leafkeep"}[1h]) > 0
            or max_over_time(leafkeep_leaves_wasted_total{job="leafkeep"}[1h]) > 0
              unless max_over_time(leafkeep_leaves_wasted_total{job="leafkeep"}[1h])
                == last_over_time(leafkeep_leaves_wasted_total{job="leafkeep"}[1d] offset 1h)
          )
        labels: {severity: warning}
        annotations:
          summary: Leaves were granted and never signed, because a store or a daemon failed in a batch.
          runbook_url: docs/runbook.md#leaves-wasted
      - alert: LeafkeepSelfCheckFailed
        expr: |
          increase(leafkeep_self_check_failures_total{job="leafkeep"}[1h]) > 0
          or max_over_time(leafkeep_self_check_failures_total{job="leafkeep"}[1h]) > 0
            unless max_over_time(leafkeep_self_check_failures_total{job="leafkeep"}[1h])
              == last_over_time(leafkeep_self_check_failures_total{job="leafkeep"}[1d] offset 1h)
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} made a faulty computation, and withheld the result."
          runbook_url: docs/runbook.md#failed-self-check
      - alert: LeafkeepStateCorrupt
        expr: |
          count by (namespace, job) (
            increase(leafkeep_state_corruptions_total{job="leafkeep"}[1h]) > 0
            or max_over_time(leafkeep_state_corruptions_total{job="leafkeep"}[1h]) > 0
              unless max_over_time(leafkeep_state_corruptions_total{job="leafkeep"}[1h])
                == last_over_time(leafkeep_state_corruptions_total{job="leafkeep"}[1d] offset 1h)
          )
        labels: {severity: critical}
        annotations:
          summary: A row of the database was edited or damaged.
          runbook_url: docs/runbook.md#failed-self-check
      - alert: LeafkeepLogLinesDropped
        expr: |
          increase(leafkeep_log_lines_dropped_total{job="leafkeep"}[1h]) > 0
          or max_over_time(leafkeep_log_lines_dropped_total{job="leafkeep"}[1h]) > 0
            unless max_over_time(leafkeep_log_lines_dropped_total{job="leafkeep"}[1h])
              == last_over_time(leafkeep_log_lines_dropped_total{job="leafkeep"}[1d] offset 1h)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} dropped log lines, because nothing read them."
          runbook_url: docs/runbook.md#log-lines-dropped

      - alert: LeafkeepStoreDown
        expr: max by (namespace, job, store) (leafkeep_store_up{job="leafkeep"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No replica can write to the {{ $labels.store }}, so nothing can be signed."
          runbook_url: docs/runbook.md#fail-over
      # Such a replica stays ready, so its callers do not move to another.
      - alert: LeafkeepKekDown
        expr: leafkeep_kek_up{job="leafkeep"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use the HSM that holds its KEK, and signs only with keys that it has unwrapped."
          runbook_url: docs/runbook.md#kek-down
      - alert: LeafkeepAnchorDown
        expr: leafkeep_anchor_up{job="leafkeep"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The TPM of {{ $labels.instance }} does not answer, so its anchored keys do not sign."
          runbook_url: docs/runbook.md#anchor-down
      - record: leafkeep:certificate_days_left
        expr: (leafkeep_certificate_expiry_timestamp_seconds{job="leafkeep"} - time()) / 86400
      - record: leafkeep:lead_days:certificate
        expr: 21 * leafkeep:certificate_days_left{job="leafkeep"} ^ 0
      # One that is renewed every few days or hours alerts in the last quarter of its life.
      - alert: LeafkeepCertificateExpiring
        expr: |
          min by (namespace, job, file, name, serial) (
            leafkeep:certificate_days_left{job="leafkeep"} < leafkeep:lead_days:certificate{job="leafkeep"}
            < (leafkeep_certificate_expiry_timestamp_seconds{job="leafkeep"} - leafkeep_certificate_start_timestamp_seconds{job="leafkeep"}) / 86400 / 4
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The certificate {{ $labels.name }} in --{{ $labels.file }} has {{ $value | printf "%.1f" }} days left.'
          runbook_url: docs/runbook.md#certificate-expiring
      - alert: LeafkeepCertificateExpired
        expr: |
          min by (namespace, job, file) (leafkeep:certificate_days_left{job="leafkeep", file="tls-cert"}) < 0
          or max by (namespace, job, file) (leafkeep:certificate_days_left{job="leafkeep", file="client-ca"}) < 0
        labels: {severity: critical}
        annotations:
          summary: "What is in --{{ $labels.file }} has expired, so callers cannot connect."
          runbook_url: docs/runbook.md#certificate-expiring
      - alert: LeafkeepConnectionsHigh
        expr: leafkeep_open_files{job="leafkeep"} / leafkeep_connections_limit{job="leafkeep"} > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of its limit on connections."
          runbook_url: docs/runbook.md#too-many-connections
      - alert: LeafkeepTreeCacheTooSmall
        expr: rate(leafkeep_tree_reloads_total{job="leafkeep"}[10m]) * 60 > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} loads {{ $value | printf "%.0f" }} trees a minute that it had to drop.'
          runbook_url: docs/runbook.md#tree-cache-too-small
      - alert: LeafkeepMetricsStale
        expr: leafkeep_last_sweep_age_seconds{job="leafkeep"} > 120 or up{job="leafkeep"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} reports old figures, or none."
          runbook_url: docs/runbook.md#stale-metrics
      - alert: LeafkeepDown
        expr: absent(leafkeep_build_info{job="leafkeep"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers, so no other alert can be trusted.
          runbook_url: docs/runbook.md#stale-metrics

      # Refusals that are the service's fault. Those of a caller's making raise no alert.
      - record: leafkeep:failures:rate5m
        expr: |
          sum by (namespace, job) (rate(leafkeep_refusals_total{job="leafkeep",
            reason=~".*_UNAVAILABLE|OVERLOADED|SELF_CHECK_FAILED|STATE_CORRUPT|WITNESS_BEHIND|WITNESS_SHARED|KEY_UNCONFIRMED|WRONG_KEK"}[5m]))
      - alert: LeafkeepErrors
        expr: |
          leafkeep:failures:rate5m{job="leafkeep"} / (
            leafkeep:failures:rate5m{job="leafkeep"}
            + sum by (namespace, job) (rate(leafkeep_signatures_total{job="leafkeep"}[5m]))
          ) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail through no fault of their callers."
          runbook_url: docs/runbook.md#errors
      - alert: LeafkeepReloadFailed
        expr: max by (namespace, job, file) (leafkeep_reload_failed{job="leafkeep"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The new {{ $labels.file }} files are broken, or cannot be fetched. The old ones hold only until a restart."
          runbook_url: docs/runbook.md#errors
  - name: leafkeep-approvals
    interval: 15s # People are waiting, so this one fires within a minute.
    rules:
      - alert: LeafkeepApprovalsWaiting
        expr: max by (namespace, job, key) (leafkeep_key_approvals_waiting{job="leafkeep"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "Calls for {{ $labels.key }} are waiting for approval: {{ $value }}."
          runbook_url: docs/runbook.md#approvals-waiting
