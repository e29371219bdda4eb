# Two clusters of CloudNativePG 1.28 or later. For a cluster NAME, the operator makes the Secret
# NAME-app, which holds the URI, and NAME-ca.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: leafkeep-database
spec:
  # Back this one up. A restore or a failover may waste leaves, but never reuses one.
  instances: 3
  storage: {size: 20Gi}
  bootstrap:
    initdb: {database: leafkeep, owner: leafkeep, dataChecksums: true}
  postgresql:
    synchronous: {method: any, number: 1, dataDurability: required}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: leafkeep-witness
spec:
  # Never back this one up, and keep its volumes out of snapshots. It must not lose a commit, so it
  # would rather wait than promote a standby that may lack one.
  instances: 3
  storage: {size: 4Gi}
  bootstrap:
    initdb: {database: witness, owner: leafkeep, dataChecksums: true}
  postgresql:
    synchronous: {method: any, number: 1, dataDurability: required, failoverQuorum: true}
