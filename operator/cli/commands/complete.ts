// Answers a shell's completion script, in Cobra's protocol: a candidate on each line, and then a directive.
import { readdir } from 'node:fs/promises';
import { ShellCompDirective } from '@bomb.sh/tab';
import { API_VERSION, pathOf, type KubeObject, type Resource } from '../../api/meta.ts';
import { expectedAfter, type Candidate } from '../completion.ts';
import { kindsIn, type Command } from '../program/command.ts';
import type { GlobalFlags } from '../session.ts';

const PATIENCE_MS = 3_000;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

const DIRECTIVES: Record<string, number> = {
  folder: ShellCompDirective.ShellCompDirectiveFilterDirs,
  file: ShellCompDirective.ShellCompDirectiveDefault,
};

export async function complete(root: Command, words: string[]): Promise<void> {
  const { candidates, placeholder = '', flags } = expectedAfter(root, words);
  // A prompt is no place for an error.
  const values = await valuesFor(placeholder, flags).catch(() => []);
  const start = (words.at(-1) ?? '').replace(/^--[^=]+=/, '');
  const lines = [...candidates, ...values.map((value): Candidate => ({ value }))]
    .filter(({ value }) => value.startsWith(start))
    .map(({ value, description }) => (description ? `${value}\t${description}` : value));
  const directive = DIRECTIVES[placeholder] ?? ShellCompDirective.ShellCompDirectiveNoFileComp;
  console.log([...lines, `:${directive}`].join('\n'));
}

async function valuesFor(placeholder: string, flags: GlobalFlags): Promise<string[]> {
  if (placeholder === 'agent') return ['reference', 'none'];
  if (placeholder === 'kind') return readdir((await import('./init.ts')).TEMPLATES);
  if (placeholder === 'namespace') return namesOf({ apiVersion: 'v1', plural: 'namespaces' }, flags);
  const lists = kindsIn(placeholder).map((kind) =>
    namesOf({ apiVersion: API_VERSION, plural: `${kind}s` }, flags),
  );
  return (await Promise.all(lists)).flat();
}

async function namesOf(resource: Resource<unknown>, flags: GlobalFlags): Promise<string[]> {
  const { withSession } = await import('../session.ts');
  const { items } = await withSession(flags, ({ kube, namespace }) =>
    kube.request<{ items: KubeObject[] | null }>({
      path: pathOf(resource, resource.apiVersion === API_VERSION ? { namespace } : {}),
      headers: { accept: METADATA_ONLY },
      timeoutMs: PATIENCE_MS,
    }),
  );
  // In this form, an empty list is null.
  return (items ?? []).map(({ metadata }) => metadata.name);
}
