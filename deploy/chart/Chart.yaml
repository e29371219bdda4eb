apiVersion: v2
name: leafkeep
description: A gRPC service that holds hash-based signing keys, and spends each leaf once
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
