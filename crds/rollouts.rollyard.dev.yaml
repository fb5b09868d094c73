# Written by `make generate` from operator/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rollouts.rollyard.dev
spec:
  group: rollyard.dev
  scope: Namespaced
  names:
    kind: Rollout
    plural: rollouts
    singular: rollout
    shortNames:
      - ryro
    categories:
      - rollyard
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Task
          type: string
          jsonPath: .spec.task
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Reward
          type: number
          jsonPath: .status.reward
        - name: Reason
          type: string
          jsonPath: .status.reason
        - name: Judge
          type: string
          jsonPath: .status.provenance.judge
        - name: Pod
          type: string
          jsonPath: .status.podName
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
              properties: {}
            spec:
              type: object
              properties:
                task:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: The Task, in this namespace, to attempt.
                taskDigest:
                  description: If given, the Rollout fails unless the Task still has this digest.
                  type: string
                  maxLength: 71
                  pattern: ^sha256:[0-9a-f]{64}$
                args:
                  description: Overrides for the Task's arguments.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                seed:
                  description: The same seed gives the same episode. Without it, one is drawn.
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                timeoutSeconds:
                  description: The agent's clock. It starts at Ready; on expiry the work is
                    graded. Defaults to the Task's.
                  type: integer
                  minimum: 1
                  maximum: 604800
                startTimeoutSeconds:
                  default: 600
                  description: How long to wait for a pod before failing.
                  type: integer
                  minimum: 1
                  maximum: 604800
                ttlSecondsAfterFinished:
                  default: 86400
                  description: How long the finished Rollout is kept.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                agent:
                  description: An agent for Rollyard to run. Omit it to connect yourself.
                  type: object
                  properties:
                    reference:
                      description: Solves the Task through the agent's endpoints, then submits.
                      type: object
                      properties: {}
                    none:
                      description: Submits without doing anything.
                      type: object
                      properties: {}
                    wrong:
                      description: Gives one of the Task's known-wrong answers, then submits.
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                          description: A name in the Task's `wrong`.
                      required:
                        - name
                    model:
                      description: A language model, with tools for the Environment's endpoints.
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?\/[!-~]+$
                          description: PROVIDER/MODEL, such as anthropic/claude-haiku-4-5.
                        secret:
                          description: A Secret named `agent-…`, with `apiKey` and perhaps `baseUrl`. By
                            default `agent-PROVIDER`, unless `baseUrl` is set
                            here.
                          type: string
                          maxLength: 63
                          pattern: ^agent-[-.a-z0-9]*[a-z0-9]$
                        baseUrl:
                          description: The provider's address, such as http://vllm.models:8000/v1.
                          type: string
                          maxLength: 512
                          pattern: ^https?:\/\/[^\s@?]+$
                        api:
                          description: By default Anthropic's Messages for `anthropic`, Chat Completions
                            at a base URL, and else OpenAI's Responses.
                          type: string
                          enum:
                            - messages
                            - chat
                            - responses
                        browser:
                          default: cdp
                          description: "How it uses a browser: by accessibility snapshots, or by
                            screenshots and a mouse."
                          type: string
                          enum:
                            - cdp
                            - rfb
                        system:
                          default: "You are working on a task alone, through the tools that you have been
                            given. Nobody will answer a question. When you have
                            finished, reply without calling a tool: your work is
                            then graded as it stands."
                          description: The system prompt.
                          type: string
                          maxLength: 32768
                        temperature:
                          description: Without it, the provider's default.
                          type: number
                          minimum: 0
                          maximum: 2
                        extra:
                          description: More fields for each request, in the provider's own terms.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxSteps:
                          default: 200
                          description: Replies from the model, after which the work is graded.
                          type: integer
                          minimum: 1
                          maximum: 10000
                        maxTokens:
                          default: 10000000
                          description: Tokens in and out, cached ones too, after which the work is graded.
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                        maxReplyTokens:
                          description: In one reply. Without it, 16,384 for Anthropic and otherwise the
                            provider's default.
                          type: integer
                          minimum: 1
                          maximum: 2147483647
                        maxRetries:
                          default: 10
                          description: For one request, after which the Rollout fails.
                          type: integer
                          minimum: 0
                          maximum: 100
                      required:
                        - name
                    container:
                      description: Your own program, in a pod of its own. The work is graded when it
                        exits.
                      type: object
                      properties:
                        image:
                          type: string
                          minLength: 1
                          maxLength: 512
                          description: Any image. It is pulled with the Environment's pull secrets.
                        command:
                          description: As in a Pod.
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 32768
                        args:
                          description: As in a Pod.
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 32768
                        env:
                          default: []
                          description: Variables.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                maxLength: 253
                                pattern: ^[A-Za-z_]\w*$
                                description: The variable's name.
                              value:
                                type: string
                                maxLength: 32768
                                description: Its value.
                            required:
                              - name
                              - value
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys:
                            - name
                        secrets:
                          default: []
                          description: Secrets named `agent-…`, whose keys become variables.
                          maxItems: 16
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^agent-[-.a-z0-9]*[a-z0-9]$
                        egress:
                          default: []
                          description: Where it may connect to, besides the gateway. With any, it also
                            gets DNS.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              cidr:
                                type: string
                                maxLength: 43
                                format: cidr
                                description: An address range, such as 203.0.113.0/24.
                              ports:
                                description: TCP ports. Without them, all traffic to the range.
                                maxItems: 64
                                type: array
                                items:
                                  type: integer
                                  minimum: 1
                                  maximum: 65535
                            required:
                              - cidr
                        resources:
                          default:
                            requests:
                              cpu: 50m
                            limits:
                              memory: 512Mi
                              ephemeral-storage: 1Gi
                          description: As in a Pod.
                          type: object
                          properties:
                            requests:
                              description: What the scheduler sets aside. Defaults to the limits.
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+(\.[0-9]+)?(m|[kMGT]|[KMGT]i)?$
                            limits:
                              description: What the container may use.
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+(\.[0-9]+)?(m|[kMGT]|[KMGT]i)?$
                        runAsUser:
                          default: 1000
                          description: Its user. 0 needs the `baseline` Pod Security level.
                          type: integer
                          minimum: 0
                          maximum: 2147483647
                        faultExitCodes:
                          default: []
                          description: Exit codes that fail the Rollout. After any other, the work is
                            graded.
                          maxItems: 16
                          type: array
                          items:
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                      required:
                        - image
                  x-kubernetes-validations:
                    - rule: "[has(self.reference), has(self.none), has(self.wrong), has(self.model),
                        has(self.container)].exists_one(given, given)"
                      message: give exactly one of reference, none, wrong, model and container
                access:
                  description: A credential for this Rollout's endpoints, for use without the CLI.
                  type: object
                  properties:
                    sshPublicKey:
                      description: "One line of an OpenSSH .pub file: Ed25519, ECDSA or RSA."
                      type: string
                      maxLength: 4096
                      pattern: ^(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp(256|384|521)) [A-Za-z0-9+/]+=*(
                        .*)?\s*$
                    tokenHash:
                      description: "`sha256:` and the hex SHA-256 of a random token, which opens every
                        endpoint."
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                judge:
                  description: "For Tasks that have a judge: a PROVIDER/MODEL instead of the
                    chart's, or `none` for the checks alone."
                  type: string
                  maxLength: 253
                  pattern: ^(none|[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?\/[!-~]+)$
                regrade:
                  description: Grades a stored submission again, with no agent.
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: The earlier Rollout, which need not exist any more.
                    uid:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: Its `metadata.uid`.
                    submission:
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      description: Its `status.artifacts.submission`.
                  required:
                    - name
                    - uid
                    - submission
                submit:
                  default: false
                  description: Set to true to cut the agent off and grade its work.
                  type: boolean
                answer:
                  description: Text for a check script. It can be set only together with `submit`.
                  type: string
                  maxLength: 32768
                cancel:
                  default: false
                  description: Set to true to end the Rollout without a reward.
                  type: boolean
              required:
                - task
              x-kubernetes-validations:
                - rule: "has(self.task) ? has(oldSelf.task) && self.task == oldSelf.task :
                    !has(oldSelf.task)"
                  message: task cannot be changed
                - rule: "has(self.taskDigest) ? has(oldSelf.taskDigest) && self.taskDigest ==
                    oldSelf.taskDigest : !has(oldSelf.taskDigest)"
                  message: taskDigest cannot be changed
                - rule: "has(self.args) ? has(oldSelf.args) && self.args == oldSelf.args :
                    !has(oldSelf.args)"
                  message: args cannot be changed
                - rule: "has(self.seed) ? has(oldSelf.seed) && self.seed == oldSelf.seed :
                    !has(oldSelf.seed)"
                  message: seed cannot be changed
                - rule: "has(self.timeoutSeconds) ? has(oldSelf.timeoutSeconds) &&
                    self.timeoutSeconds == oldSelf.timeoutSeconds :
                    !has(oldSelf.timeoutSeconds)"
                  message: timeoutSeconds cannot be changed
                - rule: "has(self.startTimeoutSeconds) ? has(oldSelf.startTimeoutSeconds) &&
                    self.startTimeoutSeconds == oldSelf.startTimeoutSeconds :
                    !has(oldSelf.startTimeoutSeconds)"
                  message: startTimeoutSeconds cannot be changed
                - rule: "has(self.ttlSecondsAfterFinished) ? has(oldSelf.ttlSecondsAfterFinished)
                    && self.ttlSecondsAfterFinished ==
                    oldSelf.ttlSecondsAfterFinished :
                    !has(oldSelf.ttlSecondsAfterFinished)"
                  message: ttlSecondsAfterFinished cannot be changed
                - rule: "has(self.agent) ? has(oldSelf.agent) && self.agent == oldSelf.agent :
                    !has(oldSelf.agent)"
                  message: agent cannot be changed
                - rule: "has(self.access) ? has(oldSelf.access) && self.access == oldSelf.access :
                    !has(oldSelf.access)"
                  message: access cannot be changed
                - rule: "has(self.judge) ? has(oldSelf.judge) && self.judge == oldSelf.judge :
                    !has(oldSelf.judge)"
                  message: judge cannot be changed
                - rule: "has(self.regrade) ? has(oldSelf.regrade) && self.regrade ==
                    oldSelf.regrade : !has(oldSelf.regrade)"
                  message: regrade cannot be changed
                - rule: self.submit || !oldSelf.submit
                  message: submit cannot be taken back
                - rule: self.cancel || !oldSelf.cancel
                  message: cancel cannot be taken back
                - rule: "!has(self.regrade) || !has(self.agent) && !has(self.access)"
                  message: a regrade takes neither agent nor access
                - rule: "!has(self.answer) || self.submit"
                  message: answer can be set only together with submit
                - rule: "!oldSelf.submit || (has(self.answer) ? has(oldSelf.answer) && self.answer
                    == oldSelf.answer : !has(oldSelf.answer))"
                  message: answer cannot be changed
              description: What the Rollout should be.
            status:
              default:
                phase: Pending
                reason: Queued
                message: Waiting for the controller, which serves only the namespaces in the
                  chart's `namespaces` value.
              description: What Rollyard has seen of the Rollout.
              type: object
              properties:
                podName:
                  type: string
                  maxLength: 253
                  description: The pod, which is deleted once the Rollout finishes.
                podUID:
                  type: string
                  maxLength: 64
                  description: Only the sidecar of this pod may write the result.
                podIP:
                  type: string
                  maxLength: 64
                  description: Where the gateway finds the sidecar.
                prompt:
                  type: string
                  maxLength: 32768
                  description: What the agent is asked to do.
                seed:
                  type: integer
                  minimum: 0
                  maximum: 4294967295
                  description: The seed in use.
                endpoints:
                  type: object
                  properties:
                    ssh:
                      description: An ssh:// URL.
                      type: string
                      maxLength: 512
                    cdp:
                      description: An http:// URL, for Playwright's `connectOverCDP`.
                      type: string
                      maxLength: 512
                    rfb:
                      description: A vnc:// URL.
                      type: string
                      maxLength: 512
                  description: Where the agent connects to the gateway, from inside the cluster,
                    while the Rollout is Ready.
                networkPolicy:
                  type: string
                  enum:
                    - Enforced
                    - NotEnforced
                  description: What the sidecar found when it tested the policy.
                provenance:
                  type: object
                  properties:
                    taskDigest:
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      description: The SHA-256 of the Task's spec.
                    environment:
                      type: string
                      maxLength: 253
                      description: The Environment's name.
                    images:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 1024
                      maxProperties: 16
                      description: Each container's image, as the node resolved it.
                    judge:
                      description: "For a Task that has a judge: the model, or `none` if the checks
                        alone count."
                      type: string
                      maxLength: 253
                  required:
                    - taskDigest
                    - environment
                    - images
                  description: What was graded by what.
                agentTokenHash:
                  description: The hash of a container agent's token.
                  type: string
                  maxLength: 71
                  pattern: ^sha256:[0-9a-f]{64}$
                readyAt:
                  type: string
                  maxLength: 40
                  format: date-time
                  description: When the Rollout became Ready.
                expiresAt:
                  type: string
                  maxLength: 40
                  format: date-time
                  description: When the agent's clock runs out.
                gradingTimeoutSeconds:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                  description: How long grading may take.
                reason:
                  type: string
                  maxLength: 64
                  description: Why the Rollout is in its phase, in one word.
                message:
                  type: string
                  maxLength: 1024
                  description: The same for a person.
                conditions:
                  maxItems: 8
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        maxLength: 32
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                        description: Whether it holds.
                      reason:
                        type: string
                        maxLength: 64
                        description: Why, in one word.
                      message:
                        description: Why, for a person.
                        type: string
                        maxLength: 1024
                      lastTransitionTime:
                        type: string
                        maxLength: 40
                        format: date-time
                        description: When it last changed between True and False.
                    required:
                      - type
                      - status
                      - reason
                      - lastTransitionTime
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  description: "`Ready` and `Finished`, for `kubectl wait`."
                reward:
                  type: number
                  minimum: 0
                  maximum: 1
                  description: From 0 to 1. Present exactly when the phase is Graded.
                passed:
                  type: boolean
                  description: Full success. Partial credit is not a pass.
                subscores:
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 253
                        description: What was checked, such as the name of a test.
                      value:
                        type: number
                        minimum: 0
                        maximum: 1
                        description: From 0 to 1.
                      weight:
                        description: Its share of its parent's value, where shares differ.
                        type: number
                        minimum: 0
                        maximum: 1
                      message:
                        description: Why it fell short, or the judge's reasons.
                        type: string
                        maxLength: 1024
                      subscores:
                        description: Its own parts.
                        maxItems: 50
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: What was checked, such as the name of a test.
                            value:
                              type: number
                              minimum: 0
                              maximum: 1
                              description: From 0 to 1.
                            weight:
                              description: Its share of its parent's value, where shares differ.
                              type: number
                              minimum: 0
                              maximum: 1
                            message:
                              description: Why it fell short, or the judge's reasons.
                              type: string
                              maxLength: 1024
                          required:
                            - name
                            - value
                    required:
                      - name
                      - value
                  description: The parts of the reward.
                artifacts:
                  type: object
                  properties:
                    submission:
                      description: A tar archive of the files that were graded.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                    log:
                      description: The grader's log.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                    result:
                      description: The outcome as JSON, with nothing shortened.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                    events:
                      description: What the agent did in an app, as JSON lines.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                    screenshot:
                      description: The final screen, as a PNG.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                    replay:
                      description: A recording of the screen.
                      type: string
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                  description: What the artifact store holds, by digest.
                gradingAt:
                  type: string
                  maxLength: 40
                  format: date-time
                  description: When the agent was cut off.
                finishedAt:
                  type: string
                  maxLength: 40
                  format: date-time
                  description: When the Rollout reached its last phase.
                agent:
                  type: object
                  properties:
                    runner:
                      type: string
                      maxLength: 253
                      description: The process that runs the agent. No other may take over a model.
                    startedAt:
                      type: string
                      maxLength: 40
                      format: date-time
                      description: When it began.
                    stop:
                      type: string
                      enum:
                        - Done
                        - StepLimit
                        - TokenLimit
                        - ContextFull
                        - Refused
                        - CutOff
                        - Fault
                      description: Why the model stopped.
                    usage:
                      type: object
                      properties:
                        steps:
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                          description: Replies from the model.
                        inputTokens:
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                          description: Tokens in, cached or not.
                        cachedTokens:
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                          description: Those of them that came from the provider's cache.
                        outputTokens:
                          type: integer
                          minimum: 0
                          maximum: 9007199254740991
                          description: Tokens out.
                      required:
                        - steps
                        - inputTokens
                        - cachedTokens
                        - outputTokens
                      description: What it had used by then.
                    exitCode:
                      type: integer
                      minimum: -2147483648
                      maximum: 2147483647
                      description: A container agent's.
                  description: How an agent that Rollyard runs fared.
                phase:
                  type: string
                  enum:
                    - Pending
                    - Ready
                    - Grading
                    - Graded
                    - Failed
                    - Cancelled
                  description: Pending, Ready, Grading, then Graded, Failed or Cancelled.
              required:
                - phase
              x-kubernetes-validations:
                - rule: '!(oldSelf.phase in ["Graded","Failed","Cancelled"]) || self == oldSelf'
                  message: a finished result cannot be changed
                - rule: has(self.reward) == (self.phase == 'Graded') && has(self.passed) ==
                    has(self.reward)
                  message: reward and passed are present exactly when the phase is Graded
                - rule: self.phase == oldSelf.phase || self.phase != 'Pending' && (self.phase !=
                    'Ready' || oldSelf.phase == 'Pending')
                  message: the phase cannot go back
                - rule: has(self.podUID) || self.phase in ['Pending', 'Failed', 'Cancelled']
                  message: this phase needs a pod
                - rule: "!has(oldSelf.podUID) || has(self.podUID) && self.podUID ==
                    oldSelf.podUID"
                  message: the pod cannot be replaced
          required:
            - spec
          description: One attempt at one Task, in a pod of its own.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must be at most 63 characters
            - rule: "!has(self.spec.agent) || !self.spec.submit || has(self.status) &&
                self.status.phase != 'Pending'"
              message: "spec.submit cannot be set before spec.agent has started: a built-in
                agent submits by itself"
