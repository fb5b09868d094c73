// Building blocks that the kinds' schemas share.
import * as z from 'zod';

export interface Rule {
  rule: string;
  message: string;
}

/** Metadata that makes the API server enforce CEL rules on a schema. */
export function rules(...list: Rule[]): Record<string, unknown> {
  return { 'x-kubernetes-validations': list };
}

export function immutable(field: string): Rule {
  return {
    rule: `has(self.${field}) ? has(oldSelf.${field}) && self.${field} == oldSelf.${field} : !has(oldSelf.${field})`,
    message: `${field} cannot be changed`,
  };
}

export function setOnce(field: string): Rule {
  return { rule: `self.${field} || !oldSelf.${field}`, message: `${field} cannot be taken back` };
}

/** For a status that nobody may change once it is in one of these phases. */
export function frozenIn(phases: readonly string[]): Rule {
  return {
    rule: `!(oldSelf.phase in ${JSON.stringify(phases)}) || self == oldSelf`,
    message: 'a finished result cannot be changed',
  };
}

/** Metadata for a list whose items differ in the named field. */
export function keyedBy(field: string): Record<string, unknown> {
  return { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [field] };
}

export const FREE_FORM = { 'x-kubernetes-preserve-unknown-fields': true };

export const MAX_NAME_LENGTH = 63;

export const objectName = z
  .string()
  .max(MAX_NAME_LENGTH)
  .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/, 'must be lower-case letters, digits, "-" and "."');

export const digest = z
  .string()
  .max(71)
  .regex(/^sha256:[0-9a-f]{64}$/);

export const timestamp = z.string().max(40).meta({ format: 'date-time' });

const WEEK_SECONDS = 7 * 24 * 3600;
export const seconds = z.int32().min(1).max(WEEK_SECONDS);

const conditionSchema = z.object({
  type: z.string().max(32).describe('What the condition is about.'),
  status: z.enum(['True', 'False']).describe('Whether it holds.'),
  reason: z.string().max(64).describe('Why, in one word.'),
  message: z.string().max(1024).optional().describe('Why, for a person.'),
  lastTransitionTime: timestamp.describe('When it last changed between True and False.'),
});
export type Condition = z.infer<typeof conditionSchema>;

export const conditions = z.array(conditionSchema).max(8).meta(keyedBy('type'));
