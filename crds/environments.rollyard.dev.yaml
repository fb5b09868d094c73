# Written by `make generate` from operator/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: environments.rollyard.dev
spec:
  group: rollyard.dev
  scope: Namespaced
  names:
    kind: Environment
    plural: environments
    singular: environment
    shortNames:
      - ryenv
    categories:
      - rollyard
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Warm
          type: integer
          jsonPath: .status.warm
        - name: Starting
          type: integer
          jsonPath: .status.starting
        - name: Min
          type: integer
          jsonPath: .spec.warmPool.min
        - name: Max
          type: integer
          jsonPath: .spec.warmPool.max
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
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
                images:
                  type: object
                  properties:
                    env:
                      type: string
                      minLength: 1
                      maxLength: 512
                      description: "The agent's world: any Linux image."
                    prepared:
                      default: false
                      description: Whether `env` is a built-in image, or made from one. It then starts
                        without an init container.
                      type: boolean
                    sandbox:
                      description: The image in which a grader runs its tools, such as the Verilog or
                        the office grader's. A check script needs none.
                      type: string
                      minLength: 1
                      maxLength: 512
                    pullPolicy:
                      default: IfNotPresent
                      description: As in a Pod.
                      type: string
                      enum:
                        - IfNotPresent
                        - Always
                        - Never
                    pullSecrets:
                      default: []
                      description: Names of Secrets in this namespace.
                      maxItems: 16
                      type: array
                      items:
                        type: string
                  required:
                    - env
                  description: The containers' images. The grader's comes with the chart.
                capabilities:
                  default:
                    - ssh
                  description: The endpoints that the env image serves.
                  minItems: 1
                  maxItems: 8
                  type: array
                  items:
                    type: string
                    enum:
                      - ssh
                      - cdp
                      - rfb
                resources:
                  description: CPU, memory and devices, as in a Pod.
                  default: {}
                  type: object
                  properties:
                    env:
                      default:
                        requests:
                          cpu: 30m
                          memory: 1Gi
                        limits:
                          memory: 1Gi
                      description: For the agent's container.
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
                    grader:
                      default:
                        requests:
                          cpu: 20m
                          memory: 192Mi
                        limits:
                          memory: 192Mi
                      description: For the sidecar.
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
                    sandbox:
                      default:
                        requests:
                          cpu: 20m
                          memory: 384Mi
                        limits:
                          memory: 384Mi
                      description: For grading.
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
                    arena:
                      description: For the code that a check script tests. By default, the CPU and
                        memory of the agent's.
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
                services:
                  description: More containers in each pod, such as a database.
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
                runAsRoot:
                  default: false
                  description: Whether the agent and check scripts are root. It needs the
                    `baseline` Pod Security level.
                  type: boolean
                writableRoot:
                  default: false
                  description: Whether they may change the image's own files, by up to
                    `workspaceSize`.
                  type: boolean
                replay:
                  default: true
                  description: Whether a desktop is recorded, for `rollyard watch`.
                  type: boolean
                workspaceSize:
                  default: 1Gi
                  description: The size of /workspace, and of /tmp, in Mi or Gi. An agent that
                    exceeds it is graded 0.
                  type: string
                  pattern: ^[1-9][0-9]{0,5}(Mi|Gi)$
                network:
                  description: Exceptions to the pods' default-deny NetworkPolicy.
                  default: {}
                  type: object
                  properties:
                    egress:
                      default: []
                      description: Where agents may connect to.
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
                    dns:
                      default: false
                      description: Whether agents may use the cluster's DNS.
                      type: boolean
                    allowUnenforced:
                      default: false
                      description: Run even where NetworkPolicy is ignored, so that agents may reach
                        the internet.
                      type: boolean
                runtimeClassName:
                  description: A RuntimeClass, such as one for GPUs.
                  type: string
                scheduling:
                  description: Where the pods run.
                  default: {}
                  type: object
                  properties:
                    nodeSelector:
                      description: As in a Pod.
                      type: object
                      additionalProperties:
                        type: string
                    tolerations:
                      description: As in a Pod.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            description: The taint's key.
                            type: string
                          operator:
                            description: Whether the value must match.
                            type: string
                            enum:
                              - Equal
                              - Exists
                          value:
                            description: The taint's value.
                            type: string
                          effect:
                            description: The taint's effect.
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                          tolerationSeconds:
                            description: How long to bear a NoExecute taint.
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                    priorityClassName:
                      description: As in a Pod.
                      type: string
                warmPool:
                  default:
                    min: 0
                    max: 10
                  description: Spare pods, which make a start take milliseconds. This does not cap
                    running Rollouts.
                  type: object
                  properties:
                    min:
                      default: 0
                      description: Pods kept ready at all times.
                      type: integer
                      minimum: 0
                      maximum: 10000
                    max:
                      default: 10
                      description: The most that recent demand can keep ready.
                      type: integer
                      minimum: 0
                      maximum: 10000
                  x-kubernetes-validations:
                    - rule: self.min <= self.max
                      message: min must not exceed max
                gradingTimeoutSeconds:
                  default: 300
                  description: How long grading may take, besides the time that a check script is
                    allowed, before the Rollout fails.
                  type: integer
                  minimum: 1
                  maximum: 604800
              required:
                - images
              x-kubernetes-validations:
                - rule: self.images.prepared && !self.runAsRoot || self.capabilities == ['ssh']
                  message: cdp and rfb need the built-in browser image, with images.prepared and
                    without runAsRoot
              description: What the Environment should be.
            status:
              description: What Rollyard has seen of the Environment.
              type: object
              properties:
                warm:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                  description: Pods ready to be claimed.
                starting:
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                  description: Spare pods that are not ready yet.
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
                  description: "`Ready` is False while something keeps pods from starting."
              required:
                - warm
                - starting
                - conditions
          required:
            - spec
          description: A kind of pod that Tasks run in, with a pool of warm ones.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must be at most 63 characters
