{{- if include "leafkeep.real" . }}
{{- $daemon := .Values.daemon }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "leafkeep.metadata" (list . "" dict) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if .Values.witness.claimName }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels:
      {{- include "leafkeep.daemonSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "leafkeep.daemonSelector" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "leafkeep.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $daemon.drainDelaySeconds $daemon.drainTimeoutSeconds 10 }}
      topologySpreadConstraints:
        {{- range .Values.spreadOver }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "leafkeep.daemonSelector" $ | nindent 14 }}
        {{- end }}
      containers:
        - {{ include "leafkeep.container" . | indent 10 | trim }}
          args:
            - serve
            - --listen={{ $daemon.host }}:7450
            - --metrics-listen={{ $daemon.host }}:7451
            - --tls-cert=/etc/leafkeep/tls/tls.crt
            - --tls-key=/etc/leafkeep/tls/tls.key
            {{- if .Values.tls.clientCaSecretName }}
            - --client-ca=/etc/leafkeep/client-ca/ca.crt
            {{- end }}
            {{- if .Values.http.enabled }}
            - --http-listen={{ $daemon.host }}:7452
            {{- end }}
            {{- if .Values.tokens.enabled }}
            - --allow-tokens
            {{- end }}
            - --policy=/etc/leafkeep/policy/policy.json
            - --tree-cache-mib={{ int $daemon.treeCacheMib }}
            - --drain-delay={{ $daemon.drainDelaySeconds }}
            - --drain-timeout={{ $daemon.drainTimeoutSeconds }}
            {{- include "leafkeep.kekArgs" . | trim | nindent 12 }}
            {{- with $daemon.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: grpc, containerPort: 7450}
            - {name: metrics, containerPort: 7451}
            {{- if .Values.http.enabled }}
            - {name: https, containerPort: 7452}
            {{- end }}
          # Liveness does not depend on the stores: a restart would not bring one back.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 3
            timeoutSeconds: 3
          # Whole folders, because a subPath would never see a renewed certificate or a new policy.
          volumeMounts:
            - {name: tls, mountPath: /etc/leafkeep/tls, readOnly: true}
            {{- if .Values.tls.clientCaSecretName }}
            - {name: client-ca, mountPath: /etc/leafkeep/client-ca, readOnly: true}
            {{- end }}
            {{- if .Values.tokens.mountClusterAccess }}
            - {name: cluster, mountPath: /etc/leafkeep/cluster, readOnly: true}
            {{- end }}
            {{- if .Values.tokens.configMapName }}
            - {name: issuers, mountPath: /etc/leafkeep/issuers, readOnly: true}
            {{- end }}
            - {name: policy, mountPath: /etc/leafkeep/policy, readOnly: true}
            {{- include "leafkeep.storeMounts" . | nindent 12 }}
        {{- with .Values.sidecars }}{{ toYaml . | nindent 8 }}{{ end }}
      volumes:
        - name: tls
          secret: {secretName: {{ quote .Values.tls.secretName }}, defaultMode: 0440}
        {{- with .Values.tls.clientCaSecretName }}
        {{- include "leafkeep.caVolume" (list "client-ca" .) | nindent 8 }}
        {{- end }}
        {{- if .Values.tokens.mountClusterAccess }}
        - name: cluster
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt}
        {{- end }}
        {{- with .Values.tokens.configMapName }}
        - name: issuers
          configMap: {name: {{ quote . }}}
        {{- end }}
        - name: policy
          configMap: {name: {{ include "leafkeep.name" . }}-policy}
        {{- include "leafkeep.storeVolumes" . | nindent 8 }}
{{- end }}
