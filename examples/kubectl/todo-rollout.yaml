# One attempt, with a goal of your own. `rollyard watch call-the-bank` then plays its replay.
apiVersion: rollyard.dev/v1alpha1
kind: Rollout
metadata: { name: call-the-bank }
spec:
  task: todo-create-meeting
  args: { title: Call the bank }
  seed: 7
  agent: { reference: {} }
