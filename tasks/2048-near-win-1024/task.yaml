version: 1
extends: ../2048-near-win
args:
  target: 1024
