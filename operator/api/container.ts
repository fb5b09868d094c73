// What users may say about a container, whichever kind of pod it is in.
import * as z from 'zod';
import { keyedBy, rules } from './fields.ts';
import { LOOPBACK_PORTS, SIDECAR_PORT } from './sidecar.ts';

export const image = z.string().min(1).max(512);
export const port = z.int32().min(1).max(65535);
export const words = z.array(z.string().max(32_768)).max(64).optional();

export const variables = z
  .array(
    z.object({
      name: z
        .string()
        .max(253)
        .regex(/^[A-Za-z_]\w*$/)
        .describe("The variable's name."),
      value: z.string().max(32_768).describe('Its value.'),
    }),
  )
  .max(64)
  .meta(keyedBy('name'))
  .default([]);

const quantities = z.record(
  z.string(),
  z.union([z.string(), z.int()]).meta({
    'x-kubernetes-int-or-string': true,
    pattern: String.raw`^[0-9]+(\.[0-9]+)?(m|[kMGT]|[KMGT]i)?$`,
  }),
);

export const resourcesSchema = z.object({
  requests: quantities.optional().describe('What the scheduler sets aside. Defaults to the limits.'),
  limits: quantities.optional().describe('What the container may use.'),
});
export type Resources = z.infer<typeof resourcesSchema>;

export function resources(cpu: string, memory: string): z.ZodDefault<typeof resourcesSchema> {
  return resourcesSchema.default({ requests: { cpu, memory }, limits: { memory } });
}

export const MAX_SERVICES = 6;
const TAKEN_PORTS = [SIDECAR_PORT, ...Object.values(LOOPBACK_PORTS)];
const PORT_IS_TAKEN = `ports ${TAKEN_PORTS.join(', ')} are Rollyard's own`;

export const serviceSchema = z.object({
  name: z
    .string()
    .max(50)
    .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/, 'must be lower-case letters, digits and "-"')
    .describe('Its container is called `service-NAME`.'),
  image: image.describe("Any image. It is pulled with the Environment's pull secrets."),
  command: words.describe('As in a Pod.'),
  args: words.describe('As in a Pod.'),
  env: variables.describe('Variables.'),
  port: port
    .refine((number) => !TAKEN_PORTS.includes(number), PORT_IS_TAKEN)
    .meta(rules({ rule: `!(self in ${JSON.stringify(TAKEN_PORTS)})`, message: PORT_IS_TAKEN }))
    .describe('Where it listens on 127.0.0.1. The pod is not ready until it takes a connection.'),
  readyPath: z
    .string()
    .max(512)
    .regex(/^\/[!-~]*$/, 'must start with "/", and have no spaces')
    .optional()
    .describe('An HTTP path that must also answer, with a status below 400.'),
  runAsUser: z
    .int32()
    .min(0)
    .optional()
    .describe("By default, one that no other container has. 0 needs the Environment's `runAsRoot`."),
  resources: resources('20m', '512Mi').describe('As in a Pod.'),
});
export type Service = z.infer<typeof serviceSchema>;

export const services = z.array(serviceSchema).max(MAX_SERVICES).meta(keyedBy('name')).optional();
