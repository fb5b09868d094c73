import * as z from 'zod';
import { image, port, resources, resourcesSchema, services } from './container.ts';
import { conditions, rules, seconds } from './fields.ts';
import { API_VERSION, type KubeObject, type Resource } from './meta.ts';

const POOL_SIZE = { min: 0, max: 10 };

const tolerationSchema = z.object({
  key: z.string().optional().describe("The taint's key."),
  operator: z.enum(['Equal', 'Exists']).optional().describe('Whether the value must match.'),
  value: z.string().optional().describe("The taint's value."),
  effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional().describe("The taint's effect."),
  tolerationSeconds: z.int32().optional().describe('How long to bear a NoExecute taint.'),
});

export const schedulingSchema = z.object({
  nodeSelector: z.record(z.string(), z.string()).optional().describe('As in a Pod.'),
  tolerations: z.array(tolerationSchema).max(64).optional().describe('As in a Pod.'),
  priorityClassName: z.string().optional().describe('As in a Pod.'),
});

export const egressSchema = z.object({
  cidr: z.string().max(43).meta({ format: 'cidr' }).describe('An address range, such as 203.0.113.0/24.'),
  ports: z.array(port).max(64).optional().describe('TCP ports. Without them, all traffic to the range.'),
});

export type Egress = z.infer<typeof egressSchema>;

export const capabilitySchema = z.enum(['ssh', 'cdp', 'rfb']);
export type Capability = z.infer<typeof capabilitySchema>;

export const environmentSpecSchema = z
  .object({
    images: z
      .object({
        env: image.describe("The agent's world: any Linux image."),
        prepared: z
          .boolean()
          .default(false)
          .describe(
            'Whether `env` is a built-in image, or made from one. It then starts without an init container.',
          ),
        sandbox: image
          .optional()
          .describe(
            "The image in which a grader runs its tools, such as the Verilog or the office grader's. A check script needs none.",
          ),
        pullPolicy: z
          .enum(['IfNotPresent', 'Always', 'Never'])
          .default('IfNotPresent')
          .describe('As in a Pod.'),
        pullSecrets: z.array(z.string()).max(16).default([]).describe('Names of Secrets in this namespace.'),
      })
      .describe("The containers' images. The grader's comes with the chart."),
    capabilities: z
      .array(capabilitySchema)
      .min(1)
      .max(8)
      .default(['ssh'])
      .describe('The endpoints that the env image serves.'),
    resources: z
      .object({
        env: resources('30m', '1Gi').describe("For the agent's container."),
        grader: resources('20m', '192Mi').describe('For the sidecar.'),
        sandbox: resources('20m', '384Mi').describe('For grading.'),
        arena: resourcesSchema
          .optional()
          .describe("For the code that a check script tests. By default, the CPU and memory of the agent's."),
      })
      .prefault({})
      .describe('CPU, memory and devices, as in a Pod.'),
    services: services.describe('More containers in each pod, such as a database.'),
    runAsRoot: z
      .boolean()
      .default(false)
      .describe('Whether the agent and check scripts are root. It needs the `baseline` Pod Security level.'),
    writableRoot: z
      .boolean()
      .default(false)
      .describe("Whether they may change the image's own files, by up to `workspaceSize`."),
    replay: z.boolean().default(true).describe('Whether a desktop is recorded, for `rollyard watch`.'),
    workspaceSize: z
      .string()
      .regex(/^[1-9][0-9]{0,5}(Mi|Gi)$/)
      .default('1Gi')
      .describe('The size of /workspace, and of /tmp, in Mi or Gi. An agent that exceeds it is graded 0.'),
    network: z
      .object({
        egress: z.array(egressSchema).max(64).default([]).describe('Where agents may connect to.'),
        dns: z.boolean().default(false).describe("Whether agents may use the cluster's DNS."),
        allowUnenforced: z
          .boolean()
          .default(false)
          .describe('Run even where NetworkPolicy is ignored, so that agents may reach the internet.'),
      })
      .prefault({})
      .describe("Exceptions to the pods' default-deny NetworkPolicy."),
    runtimeClassName: z.string().optional().describe('A RuntimeClass, such as one for GPUs.'),
    scheduling: schedulingSchema.prefault({}).describe('Where the pods run.'),
    warmPool: z
      .object({
        min: z.int32().min(0).max(10_000).default(POOL_SIZE.min).describe('Pods kept ready at all times.'),
        max: z
          .int32()
          .min(0)
          .max(10_000)
          .default(POOL_SIZE.max)
          .describe('The most that recent demand can keep ready.'),
      })
      .meta(rules({ rule: 'self.min <= self.max', message: 'min must not exceed max' }))
      .default(POOL_SIZE)
      .describe('Spare pods, which make a start take milliseconds. This does not cap running Rollouts.'),
    gradingTimeoutSeconds: seconds
      .default(300)
      .describe(
        'How long grading may take, besides the time that a check script is allowed, before the Rollout fails.',
      ),
  })
  .meta(
    rules({
      rule: "self.images.prepared && !self.runAsRoot || self.capabilities == ['ssh']",
      message: 'cdp and rfb need the built-in browser image, with images.prepared and without runAsRoot',
    }),
  );
export type EnvironmentSpec = z.infer<typeof environmentSpecSchema>;

export const environmentStatusSchema = z.object({
  warm: z.int32().describe('Pods ready to be claimed.'),
  starting: z.int32().describe('Spare pods that are not ready yet.'),
  conditions: conditions.describe('`Ready` is False while something keeps pods from starting.'),
});
export type EnvironmentStatus = z.infer<typeof environmentStatusSchema>;

export interface Environment extends KubeObject {
  spec: EnvironmentSpec;
  status?: EnvironmentStatus;
}

export const ENVIRONMENTS: Resource<Environment> = { apiVersion: API_VERSION, plural: 'environments' };

export function workspaceBytes({ workspaceSize }: EnvironmentSpec): number {
  return Number.parseInt(workspaceSize, 10) * 1024 ** (workspaceSize.endsWith('Gi') ? 3 : 2);
}
