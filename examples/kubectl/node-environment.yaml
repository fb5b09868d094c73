# A stock image, with one pod kept warm.
apiVersion: rollyard.dev/v1alpha1
kind: Environment
metadata: { name: node }
spec:
  images: { env: 'node:24-trixie-slim' }
  warmPool: { min: 1, max: 4 }
