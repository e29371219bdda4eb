# docs/kubernetes.md explains these, and deploy/examples/cloudnativepg is a complete set.
# Every Secret must exist already: the chart makes none.

enabled: true # For a parent chart, which may also name it in a dependency's `condition`.

# To try Leafkeep out: one pod with its own PostgreSQL, which only a port-forward reaches. It needs
# only image.repository. It has no TLS, and its keys end with the pod.
trial: false

replicas: 2

# Whether `helm install` runs `leafkeepd init`, which makes an empty witness if it finds none. Turn
# it off for stores that are in use, and if you apply the output of `helm template`.
initOnInstall: true

image:
  repository: "" # Required: where you pushed the image.
  tag: "" # Default: the chart's appVersion.
  digest: "" # If set, used instead of the tag.
  pullPolicy: IfNotPresent
  pullSecrets: []

kek:
  # Exactly one of these two is required. Either is the volume `kek`, at /etc/leafkeep/kek.
  secretName: ""
  inMemory: false # An empty volume in memory, which one of `initContainers` fills.
  # Files in that volume, or pkcs11: URIs. The first wraps; any may unwrap.
  keys: [kek]

database:
  secretName: "" # Required. Holds a postgresql:// URI.
  uriKey: uri
  # A Secret with the server's CA in ca.crt. If set, the chart adds sslmode=verify-full to the URI,
  # which must then have no "?" part of its own. Without it the daemon still verifies the server,
  # unless the URI has another sslmode.
  caSecretName: ""

# Either a second PostgreSQL cluster, given like the database, or a volume for a single replica.
witness:
  secretName: ""
  uriKey: uri
  caSecretName: ""
  claimName: "" # An existing PersistentVolumeClaim. Keep it out of every snapshot and backup.

tls:
  secretName: "" # Required. The server's tls.crt and tls.key.
  clientCaSecretName: "" # The callers' CAs in ca.crt. Required, unless all of them bring tokens.
  # If set, cert-manager fills tls.secretName. Example: {kind: Issuer, name: leafkeep-ca}
  issuerRef: {}
  clusterDomain: cluster.local # For the Services' full names in that certificate.
  extraDnsNames: []

# Required. The rights of callers, and any `approvals` and `issuers`; a change needs no restart.
policy:
  rules: []

# Also serves the API as JSON over HTTPS, on port 7452.
http:
  enabled: false

# Lets callers bring an OIDC token of one of policy.issuers in place of a certificate.
tokens:
  enabled: false
  # Mounts the pod's own token and the cluster's CA at /etc/leafkeep/cluster/{token,ca.crt}, with
  # which the daemon fetches the keys of this cluster's service accounts.
  mountClusterAccess: false
  # A ConfigMap of key sets and CAs for `jwks_file` and `ca_file`. Mounted at /etc/leafkeep/issuers.
  configMapName: ""

daemon:
  host: 0.0.0.0 # "[::]" where pods have IPv6 addresses.
  treeCacheMib: 256
  # After SIGTERM, calls are taken for this long, while the pod leaves the Services and DNS.
  drainDelaySeconds: 10
  # Then calls under way get this long to finish.
  drainTimeoutSeconds: 20
  # Other options of `leafkeepd serve`, such as --max-in-flight=4096.
  extraArgs: []

runAs:
  user: 65532
  group: 65532 # Also the pod's fsGroup, which lets it read its Secrets.
  assignedByCluster: false # Sets neither, for a cluster that picks them, as OpenShift does.

serviceAccountName: "" # An existing one. Only tokens.mountClusterAccess mounts its token.

resources:
  requests: {cpu: 500m, memory: 512Mi}
  limits: {memory: 1Gi}

service:
  type: ClusterIP
  annotations: {}

networkPolicy:
  enabled: true
  # Each is a list of NetworkPolicy peers.
  callers: [podSelector: {}] # Who may reach the API. Default: this namespace.
  scrapers: [] # Who may read the metrics and the status page. Default: nobody.
  stores: [] # Where the database and the witness are. Default: anywhere.
  storePorts: [5432]
  issuers: [] # Where the issuers are, if the daemon fetches their keys. Default: anywhere.
  issuerPorts: [443, 6443]
  extraEgress: [] # Whole rules, as for a network HSM.

monitoring:
  serviceMonitor: false # These two need the Prometheus Operator.
  rules: false
  dashboard: false # A ConfigMap for Grafana's sidecar.
  labels: {} # What your Prometheus selects ServiceMonitors and rules by.
  runbookUrl: docs/runbook.md # Where your team reads it.
  # How many days ahead the rules warn: to make a successor, that a key runs out, and that a
  # certificate expires.
  leadDays: {successor: 60, runningOut: 30, certificate: 21}
  # The first two for some keys, by a name that may end in "*". Example: {"boot-*": {successor: 365}}
  leadDaysByKey: {}

# A CronJob that prunes the ledger. Export what you must keep first: see the runbook.
prune:
  schedule: "" # Such as "0 3 * * 0". Empty: no CronJob.
  keepDays: 400

# Replicas prefer to differ in each of these node labels.
spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
nodeSelector: {kubernetes.io/arch: amd64} # The only kind that the daemon runs on.
tolerations: []
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
extraEnv: []
extraVolumes: [] # A Secret with a PIN needs `defaultMode: 0440`.
extraVolumeMounts: []
initContainers: [] # In the daemons' pods and the Jobs'. A proxy that Jobs need goes here, with `restartPolicy: Always`.
sidecars: [] # More containers, in the daemons' pods only.

# Only for `helm template --is-upgrade`: the arguments of a Job to run by hand, such as [rewrap].
maintenance: []
