{{- $name := include "rollyard.clusterName" . -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - { apiGroups: [rollyard.dev], apiVersions: ['*'], resources: [rollouts/status], operations: [UPDATE] }
  matchConditions:
    - name: is-a-sidecar
      expression: request.userInfo.username == 'system:serviceaccount:' + request.namespace + ':rollyard-grader'
  variables:
    - name: podUID
      expression: request.userInfo.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([])
    - name: resultFields
      expression: >-
        ['phase', 'reason', 'message', 'conditions', 'reward', 'passed', 'subscores', 'artifacts',
        'gradingAt', 'finishedAt']
    - name: before
      expression: dyn(oldObject.status)
    - name: after
      expression: dyn(object.status)
  validations:
    - expression: has(oldObject.status.podUID) && variables.podUID == [oldObject.status.podUID]
      reason: Forbidden
      message: a sidecar may write only to the Rollout that records its pod
    - expression: >-
        variables.after.all(field, field in variables.resultFields ||
        field in variables.before && variables.after[field] == variables.before[field]) &&
        variables.before.all(field, field in variables.resultFields || field in variables.after)
      reason: Forbidden
      message: a sidecar may change only the result
    - expression: object.status.phase in ['Grading', 'Graded', 'Failed']
      reason: Forbidden
      message: a sidecar may set only the phases Grading, Graded and Failed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "rollyard.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
