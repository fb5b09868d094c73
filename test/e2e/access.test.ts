// Each way in, tried with each credential that must not open it.
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { digestOf } from '../../operator/api/digest.ts';
import { artifactsOf, GATEWAY_AUDIENCE, GRANT_AUDIENCE, loginOf } from '../../operator/api/gateway.ts';
import { JUDGE_PATH } from '../../operator/api/judge.ts';
import { signer } from '../../operator/api/signing.ts';
import { SECRETS } from '../../operator/kube/resources.ts';
import { BASE, request } from '../support/api.ts';
import { connectViewer } from '../support/rfb.ts';
import { kube, site } from '../support/site.ts';
import { forwardToGateway, logInWithPassword } from '../support/ssh.ts';

const WEBSOCKET = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};
const DIGEST = digestOf('');

/** `right` is what a route needs, and `agent` whether the Rollout's own token will do. */
interface Route {
  target: string;
  right: string;
  agent?: boolean;
  headers?: object;
}

let rollout, finished;
let routes: Route[];
const tokens: Record<string, string> = {
  none: '',
  "the Rollout's": 'mine',
  "another Rollout's": 'other',
  "a finished Rollout's": 'over',
};

beforeAll(async () => {
  const startWith = (token: string, task = 'simple-dff') =>
    site.start({ task, access: { tokenHash: digestOf(token) } });
  [rollout, finished] = await Promise.all([
    startWith('mine', '2048-near-win'),
    startWith('over'),
    startWith('other'),
  ]);
  await site.submit(finished);

  const account = (name: string, ...flags: string[]) =>
    site.kubectl(['create', 'token', name, '--audience', GATEWAY_AUDIENCE, ...flags]);
  await site.kubectl(['create', 'secret', 'generic', `lease-${process.pid}`]);
  // Kubernetes issues none for under ten minutes, but one ends with the object that it is bound to.
  tokens['an expired account'] = await account(
    'rollyard-client',
    '--bound-object-kind=Secret',
    `--bound-object-name=lease-${process.pid}`,
  );
  await site.kubectl(['delete', 'secret', `lease-${process.pid}`]);
  tokens["another namespace's account"] = await account('rollyard-client', '-n', 'rollyard');
  tokens['an account without rights'] = await account('default');
  tokens["the API server's audience"] = await site.kubectl(['create', 'token', 'rollyard-client']);
  tokens['a viewer'] = await account('rollyard-observer');

  const { data } = (await kube.get(SECRETS, { namespace: site.system, name: 'rollyard-keys' }))!;
  const sign = signer(Buffer.from(data!['signing-key']!, 'base64').toString());
  const grant = ({ metadata }, seconds: number) =>
    sign(GRANT_AUDIENCE, { writes: artifactsOf(metadata), reads: [artifactsOf(metadata)] }, seconds);
  tokens['an expired grant'] = grant(rollout, -1);
  tokens["another Rollout's grant"] = grant(finished, 600);

  routes = [...(await documentedRoutes()), ...otherRoutes()];
});
afterAll(() => site.tidy());

async function documentedRoutes(): Promise<Route[]> {
  const { paths } = JSON.parse(Buffer.concat(await (await request('/v1/openapi.json')).toArray()).toString());
  const fill = (path: string) =>
    path
      .replace('{namespace}', site.namespace)
      .replace('{name}', rollout.metadata.name)
      .replace('{digest}', DIGEST)
      .replace(/\{\w+\}/g, '1');
  return Object.entries<any>(paths)
    .filter(([path]) => path.includes('{namespace}'))
    .flatMap(([path, methods]) =>
      Object.entries<any>(methods).map(([method, { description }]) => ({
        target: `${method.toUpperCase()} ${fill(path)}`,
        right: /`(.*)`/.exec(description)![1]!,
        agent: description.includes('own token'),
      })),
    );
}

function otherRoutes(): Route[] {
  const [byName, byUID] = [
    `${BASE}/rollouts/${rollout.metadata.name}`,
    `${BASE}/rollouts/${rollout.metadata.uid}`,
  ];
  const acting = { right: 'create rollouts/tunnels', agent: true };
  return [
    ...['tunnels/cdp', 'tunnels/rfb', 'cdp', 'cdp/devtools/page/1', 'terminal'].map((path) => ({
      ...acting,
      target: `GET ${byName}/${path}`,
      headers: WEBSOCKET,
    })),
    {
      ...acting,
      right: 'get rollouts/tunnels',
      target: `GET ${byName}/tunnels/rfb/view-only`,
      headers: WEBSOCKET,
    },
    ...['GET cdp/json/version', 'PUT cdp/json/new', 'POST mcp', 'GET mcp', 'DELETE mcp'].map((target) => ({
      ...acting,
      target: target.replace(' ', ` ${byName}/`),
    })),
    ...[`blobs/${DIGEST}`, 'trace'].map((path) => ({
      target: `GET ${byUID}/${path}`,
      right: 'get rollouts/blobs',
    })),
    ...[`blobs/${DIGEST}`, 'trace/0'].map((path) => ({
      target: `PUT ${byUID}/${path}`,
      right: 'create rollouts/blobs',
    })),
    { target: `GET ${BASE}/blobs?files=${rollout.metadata.uid}/trace`, right: 'get rollouts/blobs' },
    { target: `GET ${BASE}/tasks/simple-dff/blobs/${DIGEST}`, right: 'get tasks/blobs' },
    { target: `PUT ${BASE}/tasks/simple-dff/blobs/${DIGEST}`, right: 'create tasks/blobs' },
    { target: `GET ${BASE}/evals/1/blobs/${DIGEST}`, right: 'get evals/blobs' },
    { target: `PUT ${BASE}/evals/1/blobs/${DIGEST}`, right: 'create evals/blobs' },
    ...['GET', 'POST'].map((method) => ({ target: `${method} ${JUDGE_PATH}`, right: 'grant' })),
  ];
}

async function statusOf({ target, headers }: Route, token: string) {
  // Not JSON, so that a route which lets this in does nothing.
  const response = await request(target, {
    token,
    headers: headers as any,
    body: target.startsWith('POST') ? '!' : undefined,
  });
  response.destroy();
  return response.statusCode;
}

const nothing = () => false;
test.each<[string, (route: Route) => boolean]>([
  ['none', nothing],
  ['an expired account', nothing],
  ['an expired grant', nothing],
  ["another Rollout's", nothing],
  ["another Rollout's grant", ({ right }) => right === 'grant'],
  ["a finished Rollout's", nothing],
  ["another namespace's account", nothing],
  ['an account without rights', nothing],
  ["the API server's audience", nothing],
  ['a viewer', ({ right }) => /^(get|list|watch) (rollouts|evals|environments)/.test(right)],
  [
    "the Rollout's",
    ({ target }) =>
      /\/(exec|files|screenshot|tools|act|submit|mcp|cdp|tunnels|terminal)\b/.test(target) &&
      target.includes(rollout.metadata.name) &&
      !target.includes('/evals/'),
  ],
])('over HTTP, the credential "%s" opens only what it should', async (name, mayOpen) => {
  expect(routes.length).toBeGreaterThan(35);
  const opened: string[] = [];
  for (const route of routes)
    if (![401, 403].includes(await statusOf(route, tokens[name]!))) opened.push(route.target);
  expect(opened).toEqual(routes.filter(mayOpen).map(({ target }) => target));
});

test("a Rollout's token opens nothing once it has been graded", async () => {
  const acting = routes.filter(({ agent, target }) => agent && !/submit|files|POST/.test(target));
  const itsOwn = acting.map((route) => ({
    ...route,
    target: route.target.replace(rollout.metadata.name, finished.metadata.name),
  }));
  const exec = await request(`/rollouts/${finished.metadata.name}/exec`, {
    token: 'over',
    body: { command: 'true' },
  });
  const statuses = await Promise.all(itsOwn.map((route) => statusOf(route, 'over')));
  expect(new Set([exec.resume().statusCode, ...statuses])).toEqual(new Set([409]));
});

const LOG_IN = {
  ssh: async (port: number, user: string, password: string) =>
    void (await logInWithPassword(port, user, password)).end(),
  rfb: async (port: number, user: string, password: string) =>
    (await connectViewer(connect(port, '127.0.0.1'), { user, password })).close(),
};

test.each(['ssh', 'rfb'] as const)(
  "over %s, only the Rollout's own token is a password",
  async (protocol) => {
    const target =
      protocol === 'rfb' ? rollout : await site.start({ access: { tokenHash: digestOf('mine') } });
    const { port, stop } = await forwardToGateway(site, protocol);
    const opens = ({ metadata }, name: string) =>
      LOG_IN[protocol](port, loginOf(metadata), tokens[name]!).then(
        () => true,
        () => false,
      );
    const names = [
      "the Rollout's",
      'none',
      "another Rollout's",
      "a finished Rollout's",
      "another namespace's account",
      'an expired account',
    ];
    const results = await Promise.all([
      ...names.map((name) => opens(target, name)),
      opens(finished, "a finished Rollout's"),
    ]).finally(stop);
    expect(results).toEqual([true, false, false, false, false, false, false]);
  },
);
