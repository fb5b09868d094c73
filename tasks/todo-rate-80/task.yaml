version: 1
extends: ../todo-rate-50
args:
  target_rate: 0.8
