import { readdirSync } from 'node:fs';
import { defineConfig, type OxlintOverride } from 'oxlint';

/** What each folder of operator/ may import besides `api`. An entry names only `graders` and entries above it. */
const OPERATOR: Record<string, string[]> = {
  api: [],
  kube: [],
  models: [],
  results: [],
  viewer: [],
  tools: ['models'],
  tasks: ['graders', 'kube'],
  client: ['kube', 'models', 'results', 'tools'],
  mcp: ['client', 'models'],
  hud: ['client', 'tools'],
  controllers: ['client', 'kube', 'results'],
  gateway: ['client', 'kube', 'mcp', 'models', 'results', 'tools'],
  runner: ['graders', 'client', 'kube', 'models', 'tools'],
  ui: ['results', 'viewer'],
  cli: ['client', 'hud', 'kube', 'mcp', 'results', 'runner', 'tasks', 'tools', 'viewer'],
  services: ['client', 'controllers', 'gateway', 'kube', 'runner', 'tasks'],
};

const OUTSIDE_A_POD = ['../**/operator/**', '!../**/operator/api/**', '@kubernetes/client-node'];

const foldersIn = (parent: string): string[] =>
  readdirSync(`${import.meta.dirname}/${parent}`, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

function forbid(files: string, folders: string[], others: string[] = []): OxlintOverride {
  const group = [...[...folders, 'hack', 'test'].map((folder) => `../**/${folder}/**`), ...others];
  const message = 'Imports run one way: see oxlint.config.ts.';
  return {
    files: [files],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
  };
}

function operatorFolder(name: string): OxlintOverride {
  const allowed = ['api', name, ...(OPERATOR[name] ?? [])];
  const others = [...foldersIn('operator'), 'graders'].filter((folder) => !allowed.includes(folder));
  return forbid(`operator/${name}/**/*.{ts,tsx}`, others);
}

/** Code that runs in a rollout's pod has only `operator/api`. Graders know neither each other nor the sidecar. */
function gradersFolder(name: string): OxlintOverride {
  const others = foldersIn('graders').filter((folder) => folder !== name && folder !== 'sandbox');
  return forbid(
    `graders/${name}/**`,
    others,
    name === 'sidecar' ? OUTSIDE_A_POD : [...OUTSIDE_A_POD, '../**/registry.ts'],
  );
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'jest'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    'jest/no-standalone-expect': 'off',
    'typescript/no-misused-spread': 'off',
    'import/no-cycle': 'error',
    'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
    'typescript/no-explicit-any': 'error',
    'typescript/no-floating-promises': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/no-non-null-assertion': 'error',
    'typescript/switch-exhaustiveness-check': 'error',
  },
  overrides: [
    ...foldersIn('operator').map(operatorFolder),
    forbid('graders/*.ts', [], [...OUTSIDE_A_POD, './sidecar/**']),
    ...foldersIn('graders').map(gradersFolder),
    {
      files: ['test/**'],
      rules: {
        'typescript/explicit-function-return-type': 'off',
        'typescript/no-explicit-any': 'off',
        'typescript/no-non-null-assertion': 'off',
      },
    },
  ],
});
