# A private CA from cert-manager, and two callers. Whoever may create a Certificate in this
# namespace can take any caller's name.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: leafkeep-self-signed
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: leafkeep-ca
spec:
  isCA: true
  commonName: Leafkeep CA
  duration: 87600h
  secretName: leafkeep-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: leafkeep-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: leafkeep-ca
spec:
  ca: {secretName: leafkeep-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: leafkeep-admin
spec:
  uris: [spiffe://example.org/admin]
  usages: [digital signature, client auth]
  secretName: leafkeep-admin
  issuerRef: {kind: Issuer, name: leafkeep-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: leafkeep-release
spec:
  uris: [spiffe://example.org/release]
  usages: [digital signature, client auth]
  secretName: leafkeep-release
  issuerRef: {kind: Issuer, name: leafkeep-ca}
