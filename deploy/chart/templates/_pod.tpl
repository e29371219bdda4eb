{{/* What the daemon's pods and the Jobs' have in common. */}}

{{- define "leafkeep.pod" -}}
automountServiceAccountToken: false
{{- /* A Service's variables, such as LEAFKEEP_PORT, could be read as options. */}}
enableServiceLinks: false
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ quote . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  {{- if not .Values.runAs.assignedByCluster }}
  runAsUser: {{ .Values.runAs.user | int64 }}
  runAsGroup: {{ .Values.runAs.group | int64 }}
  fsGroup: {{ .Values.runAs.group | int64 }}
  {{- end }}
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" "initContainers" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "leafkeep.program" -}}
{{- $image := .Values.image -}}
name: leafkeepd
{{- if $image.digest }}
image: "{{ $image.repository }}@{{ $image.digest }}"
{{- else }}
image: "{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}"
{{- end }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
resources: {{ toJson .Values.resources }}
{{- end }}

{{- define "leafkeep.container" -}}
{{ include "leafkeep.program" . }}
{{- /* The URIs hold passwords, so they stay out of the arguments. */}}
env:
  {{- range $name, $store := pick .Values "database" "witness" }}
  {{- if $store.secretName }}
  - name: {{ upper $name }}_URI
    valueFrom:
      secretKeyRef: {name: {{ quote $store.secretName }}, key: {{ quote $store.uriKey }}}
  - name: LEAFKEEP_{{ upper $name }}
    value: $({{ upper $name }}_URI){{ if $store.caSecretName }}?sslmode=verify-full&sslrootcert=/etc/leafkeep/{{ $name }}-ca/ca.crt{{ end }}
  {{- else }}
  - name: LEAFKEEP_WITNESS
    value: /var/lib/leafkeep/witness
  {{- end }}
  {{- end }}
  {{- with .Values.extraEnv }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{- define "leafkeep.kekArgs" -}}
{{- range .Values.kek.keys }}
- {{ print "--kek=" (ternary "" "/etc/leafkeep/kek/" (hasPrefix "pkcs11:" .)) . | quote }}
{{- end }}
{{- end }}

{{- define "leafkeep.storeMounts" -}}
- {name: kek, mountPath: /etc/leafkeep/kek, readOnly: true}
{{- range $name, $store := pick .Values "database" "witness" }}
{{- if $store.caSecretName }}
- {name: {{ $name }}-ca, mountPath: /etc/leafkeep/{{ $name }}-ca, readOnly: true}
{{- end }}
{{- end }}
{{- if .Values.witness.claimName }}
- {name: witness, mountPath: /var/lib/leafkeep}
{{- end }}
{{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 0 }}{{ end }}
{{- end }}

{{/* Takes a volume's name and a Secret's. That Secret may also hold the CA's key, which stays out. */}}
{{- define "leafkeep.caVolume" -}}
- name: {{ index . 0 }}
  secret:
    secretName: {{ index . 1 | quote }}
    items: [{key: ca.crt, path: ca.crt}]
{{- end }}

{{- define "leafkeep.storeVolumes" -}}
{{- /* The daemon refuses a KEK or a PIN that every user may read, as the default mode allows. */ -}}
- name: kek
  {{- if .Values.kek.inMemory }}
  emptyDir: {medium: Memory, sizeLimit: 1Mi}
  {{- else }}
  secret: {secretName: {{ quote .Values.kek.secretName }}, defaultMode: 0440}
  {{- end }}
{{- range $name, $store := pick .Values "database" "witness" }}
{{- with $store.caSecretName }}
{{ include "leafkeep.caVolume" (list (print $name "-ca") .) }}
{{- end }}
{{- end }}
{{- with .Values.witness.claimName }}
- name: witness
  persistentVolumeClaim: {claimName: {{ quote . }}}
{{- end }}
{{- with .Values.extraVolumes }}{{ toYaml . | nindent 0 }}{{ end }}
{{- end }}

{{/* The spec of a Job. Takes the root, and the arguments of leafkeepd. */}}
{{- define "leafkeep.job" -}}
{{- $args := index . 1 }}
{{- with index . 0 -}}
# To a new pod the PIN file looks new, so each retry would offer a token the PIN that it refused.
backoffLimit: 0
ttlSecondsAfterFinished: 86400
template:
  metadata:
    labels:
      {{- include "leafkeep.podSelector" . | nindent 6 }}
      app.kubernetes.io/component: job
  spec:
    {{- include "leafkeep.pod" . | nindent 4 }}
    restartPolicy: Never
    containers:
      - {{ include "leafkeep.container" . | indent 8 | trim }}
        args:
          {{- toYaml $args | nindent 10 }}
          {{- include "leafkeep.kekArgs" . | trim | nindent 10 }}
        volumeMounts:
          {{- include "leafkeep.storeMounts" . | nindent 10 }}
    volumes:
      {{- include "leafkeep.storeVolumes" . | nindent 6 }}
{{- end }}
{{- end }}

{{/*
Argo CD cannot tell an install from an upgrade, and would run a pre-install hook at every sync. Its
own annotation overrides Helm's.
*/}}
{{- define "leafkeep.installHook" -}}
helm.sh/hook: pre-install
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
argocd.argoproj.io/hook: Skip
{{- end }}

{{/* A NetworkPolicy's rules for DNS and the stores. OpenShift's DNS pods listen on 5353. */}}
{{- define "leafkeep.egress" -}}
- ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}, {port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
- ports:
    {{- range .Values.networkPolicy.storePorts }}
    - {port: {{ . }}, protocol: TCP}
    {{- end }}
  {{- with .Values.networkPolicy.stores }}
  to: {{ toJson . }}
  {{- end }}
{{- with .Values.networkPolicy.extraEgress }}{{ toYaml . | nindent 0 }}{{ end }}
{{- end }}
