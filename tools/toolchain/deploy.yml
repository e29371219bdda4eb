# What tests/deploy/run needs for a cluster of one node with Vault beside it, and to check the dashboard.
channels: [conda-forge]
dependencies:
  - coredns=1.8.4
  - etcd=3.4.16
  - go-nocgo=1.26
  - kubernetes-client=1.34.3
  - kubernetes-helm=4.2.0
  - kubernetes-node=1.34.3
  - kubernetes-server=1.34.3
  - vault=2.0.1
