version: 1
extends: ../todo-create-groceries
args:
  title: Schedule team meeting
