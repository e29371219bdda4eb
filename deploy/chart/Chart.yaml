apiVersion: v2
name: leafkeep
description: A gRPC service that holds hash-based signing keys, and spends each leaf once
type: application
# Helm needs both written out. tools/lint fails unless they are the one in base/version.h.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
