# Add image.repository. docs/kubernetes.md has the commands.
replicas: 3

kek: {secretName: leafkeep-kek}
database: {secretName: leafkeep-database-app, caSecretName: leafkeep-database-ca}
witness: {secretName: leafkeep-witness-app, caSecretName: leafkeep-witness-ca}

tls:
  secretName: leafkeep-tls
  clientCaSecretName: leafkeep-ca
  issuerRef: {kind: Issuer, name: leafkeep-ca}
  extraDnsNames: [localhost] # For kubectl port-forward.

policy:
  rules:
    - callers: [spiffe://example.org/admin]
      keys: ["*"]
      rights: [read, audit, admin]
    - callers: [spiffe://example.org/release]
      keys: [firmware*]
      rights: [read, sign]
      leaves_per_day: 100

networkPolicy:
  scrapers:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  stores:
    - podSelector:
        matchExpressions:
          - {key: cnpg.io/cluster, operator: In, values: [leafkeep-database, leafkeep-witness]}

monitoring:
  serviceMonitor: true
  rules: true
  dashboard: true
