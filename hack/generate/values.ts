// The schema of the chart's values, which charts/rollyard/values.yaml explains.
import * as z from 'zod';
import { agentSecret } from '../../operator/api/agent.ts';
import { resourcesSchema } from '../../operator/api/container.ts';
import { environmentSpecSchema, schedulingSchema } from '../../operator/api/environment.ts';
import { seconds } from '../../operator/api/fields.ts';
import { judgeSettingsSchema } from '../../operator/gateway/judge/settings.ts';
import { storeSettingsSchema } from '../../operator/gateway/store/settings.ts';

const image = z.string().regex(/^[^\s@]+(@sha256:[0-9a-f]{64})?$/);
const namespace = z.string().regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/);

const marks = z.record(z.string(), z.string());
const service = z.object({ replicas: z.int32().min(0), resources: resourcesSchema });

const subjects = z.array(
  z.object({
    kind: z.enum(['User', 'Group', 'ServiceAccount']),
    name: z.string(),
    namespace: namespace.optional(),
    apiGroup: z.string().optional(),
  }),
);

const environment = environmentSpecSchema.omit({ images: true });

const valuesSchema = z.object({
  namespaces: z.array(namespace).meta({ uniqueItems: true }),
  users: subjects,
  viewers: subjects,
  images: z.object({
    registry: z.string().regex(/^([\w.:[\]-]+(\/[\w.-]+)*\/?)?$/),
    services: image,
    grader: image,
    browser: image,
    verilog: image,
    verilogSandbox: image,
    workspace: image,
    workspaceSandbox: image,
    pullPolicy: environmentSpecSchema.shape.images.shape.pullPolicy,
    pullSecrets: z.array(z.string()),
  }),
  environments: z.object({ browser: environment, verilog: environment, workspace: environment }),
  judge: judgeSettingsSchema,
  builtInTasks: z.boolean(),
  store: storeSettingsSchema,
  keys: z.strictObject({ generation: z.int32().min(1), replacement: z.string().regex(/^[\w .:-]*$/) }),
  cilium: z.boolean(),
  monitoring: z.object({
    serviceMonitor: z.boolean(),
    alerts: z.boolean(),
    grafanaDashboard: z.boolean(),
    labels: marks,
  }),
  controller: service,
  gateway: service.extend({
    drainSeconds: seconds,
    serviceAccountAnnotations: marks,
    tlsSecretName: z.string(),
    loadBalancer: z.object({ enabled: z.boolean(), annotations: marks, sourceRanges: z.array(z.string()) }),
    ingress: z.object({
      enabled: z.boolean(),
      host: z.string(),
      tlsSecretName: z.string(),
      className: z.string(),
      annotations: marks,
    }),
  }),
  // An empty list of names would mean every Secret.
  runner: service.extend({ drainSeconds: seconds, secrets: z.array(agentSecret).min(1) }),
  nodeSelector: schedulingSchema.shape.nodeSelector,
  tolerations: schedulingSchema.shape.tolerations,
  // Helm adds this when the chart is another's dependency.
  global: z.record(z.string(), z.unknown()).optional(),
});

export function valuesJsonSchema(): object {
  return z.toJSONSchema(valuesSchema, {
    target: 'draft-7',
    io: 'input',
    override: ({ jsonSchema }) => {
      // A mistyped key is an error.
      if (jsonSchema.properties) jsonSchema.additionalProperties = false;
    },
  });
}
