# Written by `make generate` from operator/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tasks.rollyard.dev
spec:
  group: rollyard.dev
  scope: Namespaced
  names:
    kind: Task
    plural: tasks
    singular: task
    shortNames:
      - rytask
    categories:
      - rollyard
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Environment
          type: string
          jsonPath: .spec.environment
        - name: Grader
          type: string
          jsonPath: .spec.grader.name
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
                environment:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: The Environment, in this namespace, whose pods run the Task.
                image:
                  description: The agent's image, instead of the Environment's. Its pods start
                    cold.
                  type: string
                  minLength: 1
                  maxLength: 512
                services:
                  description: More containers, besides the Environment's.
                  maxItems: 6
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 50
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        description: Its container is called `service-NAME`.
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
                      port:
                        type: integer
                        minimum: 1
                        maximum: 65535
                        x-kubernetes-validations:
                          - rule: "!(self in [7070,2222,9222,5900])"
                            message: ports 7070, 2222, 9222, 5900 are Rollyard's own
                        description: Where it listens on 127.0.0.1. The pod is not ready until it takes
                          a connection.
                      readyPath:
                        description: An HTTP path that must also answer, with a status below 400.
                        type: string
                        maxLength: 512
                        pattern: ^\/[!-~]*$
                      runAsUser:
                        description: By default, one that no other container has. 0 needs the
                          Environment's `runAsRoot`.
                        type: integer
                        minimum: 0
                        maximum: 2147483647
                      resources:
                        default:
                          requests:
                            cpu: 20m
                            memory: 512Mi
                          limits:
                            memory: 512Mi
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
                    required:
                      - name
                      - image
                      - port
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                prompt:
                  type: string
                  minLength: 1
                  maxLength: 32768
                  description: What the agent is asked to do. `${args.NAME}` stands for an
                    argument.
                args:
                  default: {}
                  description: Strings, numbers and booleans that a Rollout may override.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                timeoutSeconds:
                  default: 900
                  description: The agent's clock, unless a Rollout sets its own.
                  type: integer
                  minimum: 1
                  maximum: 604800
                visible:
                  default: []
                  description: Files staged in /workspace.
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      path:
                        type: string
                        maxLength: 1024
                        pattern: ^([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)(\/([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+))*$
                        description: A relative path, with no "." or ".." in it.
                      text:
                        description: The content, as UTF-8 text.
                        type: string
                      base64:
                        description: The content, in base64.
                        type: string
                        pattern: ^[A-Za-z0-9+/\s]*={0,2}\s*$
                      stored:
                        description: Content that `rollyard sync` put in the artifact store.
                        type: object
                        properties:
                          digest:
                            type: string
                            maxLength: 71
                            pattern: ^sha256:[0-9a-f]{64}$
                            description: The SHA-256 of the content.
                          size:
                            type: integer
                            minimum: 0
                            maximum: 268435456
                            description: Its length in bytes.
                        required:
                          - digest
                          - size
                      executable:
                        description: Whether the file may be run.
                        type: boolean
                    required:
                      - path
                    x-kubernetes-validations:
                      - rule: "[has(self.text), has(self.base64), has(self.stored)].exists_one(given,
                          given)"
                        message: give exactly one of text, base64 and stored
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                hidden:
                  default: []
                  description: Files that only the grader gets.
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      path:
                        type: string
                        maxLength: 1024
                        pattern: ^([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)(\/([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+))*$
                        description: A relative path, with no "." or ".." in it.
                      text:
                        description: The content, as UTF-8 text.
                        type: string
                      base64:
                        description: The content, in base64.
                        type: string
                        pattern: ^[A-Za-z0-9+/\s]*={0,2}\s*$
                      stored:
                        description: Content that `rollyard sync` put in the artifact store.
                        type: object
                        properties:
                          digest:
                            type: string
                            maxLength: 71
                            pattern: ^sha256:[0-9a-f]{64}$
                            description: The SHA-256 of the content.
                          size:
                            type: integer
                            minimum: 0
                            maximum: 268435456
                            description: Its length in bytes.
                        required:
                          - digest
                          - size
                      executable:
                        description: Whether the file may be run.
                        type: boolean
                    required:
                      - path
                    x-kubernetes-validations:
                      - rule: "[has(self.text), has(self.base64), has(self.stored)].exists_one(given,
                          given)"
                        message: give exactly one of text, base64 and stored
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                solution:
                  default: []
                  description: Files that the reference agent copies over /workspace.
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      path:
                        type: string
                        maxLength: 1024
                        pattern: ^([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)(\/([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+))*$
                        description: A relative path, with no "." or ".." in it.
                      text:
                        description: The content, as UTF-8 text.
                        type: string
                      base64:
                        description: The content, in base64.
                        type: string
                        pattern: ^[A-Za-z0-9+/\s]*={0,2}\s*$
                      stored:
                        description: Content that `rollyard sync` put in the artifact store.
                        type: object
                        properties:
                          digest:
                            type: string
                            maxLength: 71
                            pattern: ^sha256:[0-9a-f]{64}$
                            description: The SHA-256 of the content.
                          size:
                            type: integer
                            minimum: 0
                            maximum: 268435456
                            description: Its length in bytes.
                        required:
                          - digest
                          - size
                      executable:
                        description: Whether the file may be run.
                        type: boolean
                    required:
                      - path
                    x-kubernetes-validations:
                      - rule: "[has(self.text), has(self.base64), has(self.stored)].exists_one(given,
                          given)"
                        message: give exactly one of text, base64 and stored
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                solve:
                  description: A command that the reference agent then runs there.
                  type: string
                  minLength: 1
                  maxLength: 4096
                answer:
                  description: The text that the reference agent submits.
                  type: string
                  maxLength: 32768
                wrong:
                  description: Known-wrong answers, which `rollyard validate` tries.
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        description: What `agent.wrong.name` calls it.
                      maxReward:
                        default: 0
                        description: The most that it may score.
                        type: number
                        minimum: 0
                        maximum: 1
                      caughtBy:
                        description: "Words that must be in the verdict's message, or in `NAME: MESSAGE`
                          of a subscore below 1."
                        type: string
                        minLength: 1
                        maxLength: 253
                      files:
                        default: []
                        description: Files that the agent copies over /workspace.
                        maxItems: 100
                        type: array
                        items:
                          type: object
                          properties:
                            path:
                              type: string
                              maxLength: 1024
                              pattern: ^([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)(\/([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+))*$
                              description: A relative path, with no "." or ".." in it.
                            text:
                              description: The content, as UTF-8 text.
                              type: string
                            base64:
                              description: The content, in base64.
                              type: string
                              pattern: ^[A-Za-z0-9+/\s]*={0,2}\s*$
                            stored:
                              description: Content that `rollyard sync` put in the artifact store.
                              type: object
                              properties:
                                digest:
                                  type: string
                                  maxLength: 71
                                  pattern: ^sha256:[0-9a-f]{64}$
                                  description: The SHA-256 of the content.
                                size:
                                  type: integer
                                  minimum: 0
                                  maximum: 268435456
                                  description: Its length in bytes.
                              required:
                                - digest
                                - size
                            executable:
                              description: Whether the file may be run.
                              type: boolean
                          required:
                            - path
                          x-kubernetes-validations:
                            - rule: "[has(self.text), has(self.base64), has(self.stored)].exists_one(given,
                                given)"
                              message: give exactly one of text, base64 and stored
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys:
                          - path
                      run:
                        description: A command that it then runs there.
                        type: string
                        minLength: 1
                        maxLength: 4096
                      answer:
                        description: The text that it submits.
                        type: string
                        maxLength: 32768
                    required:
                      - name
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                grader:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      description: "Which grader: `script`, `verilog`, `verilog-eval`, `browser` or
                        `office`."
                    options:
                      default: {}
                      description: Settings, which that grader checks when a Rollout starts.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - name
                  description: How a submission becomes a reward.
              required:
                - environment
                - prompt
                - grader
              description: What the Task should be.
          required:
            - spec
          description: A prompt, its files and its grader. Whoever can read a Task can
            read its answer.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must be at most 63 characters
