import * as z from 'zod';
import { ENVIRONMENTS, environmentSpecSchema, environmentStatusSchema } from './environment.ts';
import { EVALS, evalSpecSchema, evalStatusSchema } from './eval.ts';
import { MAX_NAME_LENGTH, rules, type Rule } from './fields.ts';
import { GROUP, VERSION } from './meta.ts';
import { rolloutSpecSchema } from './rollout-spec.ts';
import { rolloutStatusSchema } from './rollout-status.ts';
import { INITIAL_STATUS, ROLLOUTS } from './rollout.ts';
import { TASKS, taskSpecSchema } from './task.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

interface Kind {
  kind: string;
  plural: string;
  shortName: string;
  description: string;
  spec: z.ZodType;
  status?: z.ZodType;
  /** Rules that span the spec and the status. */
  rules?: Rule[];
  columns: { name: string; type: string; jsonPath: string; priority?: number }[];
}

const AGENT_GETS_ITS_TURN: Rule = {
  rule: "!has(self.spec.agent) || !self.spec.submit || has(self.status) && self.status.phase != 'Pending'",
  message: 'spec.submit cannot be set before spec.agent has started: a built-in agent submits by itself',
};

export const KINDS: Kind[] = [
  {
    kind: 'Environment',
    plural: ENVIRONMENTS.plural,
    shortName: 'ryenv',
    description: 'A kind of pod that Tasks run in, with a pool of warm ones.',
    spec: environmentSpecSchema,
    status: environmentStatusSchema.optional(),
    columns: [
      { name: 'Warm', type: 'integer', jsonPath: '.status.warm' },
      { name: 'Starting', type: 'integer', jsonPath: '.status.starting' },
      { name: 'Min', type: 'integer', jsonPath: '.spec.warmPool.min' },
      { name: 'Max', type: 'integer', jsonPath: '.spec.warmPool.max' },
      { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    ],
  },
  {
    kind: 'Task',
    plural: TASKS.plural,
    shortName: 'rytask',
    description: 'A prompt, its files and its grader. Whoever can read a Task can read its answer.',
    spec: taskSpecSchema,
    columns: [
      { name: 'Environment', type: 'string', jsonPath: '.spec.environment' },
      { name: 'Grader', type: 'string', jsonPath: '.spec.grader.name' },
    ],
  },
  {
    kind: 'Rollout',
    plural: ROLLOUTS.plural,
    shortName: 'ryro',
    description: 'One attempt at one Task, in a pod of its own.',
    spec: rolloutSpecSchema,
    status: rolloutStatusSchema.default(INITIAL_STATUS),
    rules: [AGENT_GETS_ITS_TURN],
    columns: [
      { name: 'Task', type: 'string', jsonPath: '.spec.task' },
      { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
      { name: 'Reward', type: 'number', jsonPath: '.status.reward' },
      { name: 'Reason', type: 'string', jsonPath: '.status.reason' },
      { name: 'Judge', type: 'string', jsonPath: '.status.provenance.judge' },
      { name: 'Pod', type: 'string', jsonPath: '.status.podName', priority: 1 },
      { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
    ],
  },
  {
    kind: 'Eval',
    plural: EVALS.plural,
    shortName: 'ryeval',
    description: 'Attempts at many Tasks by one agent, and what they add up to.',
    spec: evalSpecSchema,
    status: evalStatusSchema.default(INITIAL_STATUS),
    columns: [
      { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
      { name: 'Total', type: 'integer', jsonPath: '.status.total' },
      { name: 'Graded', type: 'integer', jsonPath: '.status.graded' },
      { name: 'Failed', type: 'integer', jsonPath: '.status.failed' },
      { name: 'Mean', type: 'number', jsonPath: '.status.meanReward' },
      { name: 'SE', type: 'number', jsonPath: '.status.standardError' },
      { name: 'Judge', type: 'string', jsonPath: '.status.judges[0]' },
      { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
    ],
  },
];

/** Kubernetes wants "structural" schemas, which spell unions and open maps in its own way. */
function makeStructural({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  if (jsonSchema['x-kubernetes-preserve-unknown-fields']) delete jsonSchema.additionalProperties;
  if (jsonSchema['x-kubernetes-int-or-string']) jsonSchema.anyOf = [{ type: 'integer' }, { type: 'string' }];
}

export function schemaOf({ kind, description, spec, status, rules: own = [] }: Kind): JsonSchema {
  const object = z
    .object({
      apiVersion: z.string().optional(),
      kind: z.string().optional(),
      metadata: z.object({}).optional(),
      spec: spec.describe(`What the ${kind} should be.`),
      ...(status && { status: status.describe(`What Rollyard has seen of the ${kind}.`) }),
    })
    .describe(description)
    .meta(
      rules(
        {
          // Names serve as label values.
          rule: `size(self.metadata.name) <= ${MAX_NAME_LENGTH}`,
          message: `metadata.name must be at most ${MAX_NAME_LENGTH} characters`,
        },
        ...own,
      ),
    );
  return z.toJSONSchema(object, { target: 'openapi-3.0', io: 'input', override: makeStructural });
}

export function crdOf(definition: Kind): {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  spec: object;
} {
  const { kind, plural, shortName, status, columns } = definition;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: {
        kind,
        plural,
        singular: kind.toLowerCase(),
        shortNames: [shortName],
        categories: ['rollyard'],
      },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          ...(status && { subresources: { status: {} } }),
          additionalPrinterColumns: [
            ...columns,
            { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
          ],
          schema: { openAPIV3Schema: schemaOf(definition) },
        },
      ],
    },
  };
}
