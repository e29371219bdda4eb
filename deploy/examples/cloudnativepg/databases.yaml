# Two clusters of CloudNativePG 1.28 or later. For a cluster NAME, the operator makes the Secret
# NAME-app, which holds the URI, and NAME-ca.
#
# Give the two different maintenance windows. After one has restarted or switched over, wait until
# leafkeep_store_current is 1 for both before you touch the other, or keys will need confirming.
# An upgrade of the operator restarts every cluster: see docs/kubernetes.md.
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
