# What tests/deploy/run needs to install the Helm chart on a real API server.
channels: [conda-forge]
dependencies:
  - etcd=3.4.16
  - kubernetes-client=1.34.3
  - kubernetes-helm=4.2.0
  - kubernetes-server=1.34.3
