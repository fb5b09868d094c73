version: 1
extends: ../2048-reach-256
args:
  target: 512
  board_size: 4
