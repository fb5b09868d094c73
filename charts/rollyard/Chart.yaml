apiVersion: v2
name: rollyard
description: A Kubernetes operator for agent evals and RL
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
