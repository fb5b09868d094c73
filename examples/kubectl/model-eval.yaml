# A model on every Task. It needs the Secret agent-anthropic, with an apiKey.
apiVersion: rollyard.dev/v1alpha1
kind: Eval
metadata: { name: haiku }
spec:
  selector: {}
  attempts: 3
  concurrency: 8
  judge: none
  agent:
    model: { name: anthropic/claude-haiku-4-5, maxSteps: 50 }
