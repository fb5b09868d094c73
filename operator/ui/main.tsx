// The dashboard. All that it shows reaches the page as text, and never as markup.
import { QueryClientProvider } from '@tanstack/preact-query';
import { render, type VNode } from 'preact';
import { NAMESPACES, queries, useGet } from './data.ts';
import { ComparisonPage } from './evals/comparison.tsx';
import { EvalsPage } from './evals/list.tsx';
import { EvalPage } from './evals/page.tsx';
import { Frame } from './frame.tsx';
import { statusOf, storedToken, takeTokenFromAddress } from './gateway.ts';
import { RouteContext, useReading } from './hooks.ts';
import { Empty, Loaded } from './parts/states.tsx';
import { PoolsPage } from './pools.tsx';
import { RolloutsPage } from './rollouts/list.tsx';
import { AttemptPage, RolloutPage } from './rollouts/page.tsx';
import { matchRoute, parseRoute } from './route.ts';
import { NoRights, SignIn } from './sign-in.tsx';
import { TasksPage } from './tasks.tsx';

const PAGES: Record<string, (...names: string[]) => VNode> = {
  evals: () => <EvalsPage />,
  'evals/*': (name) => <EvalPage name={name} />,
  'evals/*/versus/*': (a, b) => <ComparisonPage a={a} b={b} />,
  'evals/*/tasks/*/*': (name, task, attempt) => <AttemptPage name={name} task={task} attempt={attempt} />,
  rollouts: () => <RolloutsPage />,
  'rollouts/*': (name) => <RolloutPage name={name} />,
  tasks: () => <TasksPage />,
  pools: () => <PoolsPage />,
};

function pageAt(path: string[]): VNode {
  for (const [pattern, page] of Object.entries(PAGES)) {
    const names = matchRoute(pattern, path);
    if (names) return page(...names);
  }
  return <Empty title="There is no such page">Check the address, or choose a section above.</Empty>;
}

function Site({ namespaces }: { namespaces: string[] }): VNode {
  const { namespace, path, query } = parseRoute(useReading(window, 'hashchange', () => location.hash));
  const route = { namespace: namespace || (namespaces[0] ?? ''), path: path[0] ? path : ['evals'], query };
  return (
    <RouteContext value={route}>
      <Frame namespaces={namespaces}>{pageAt(route.path)}</Frame>
    </RouteContext>
  );
}

function SignedIn(): VNode {
  const namespaces = useGet<{ items: string[] }>(NAMESPACES);
  if (statusOf(namespaces.error) === 401) return <SignIn wasRefused />;
  return (
    <Loaded result={namespaces} isQuiet>
      {({ items }) => (items.length > 0 ? <Site namespaces={items} /> : <NoRights />)}
    </Loaded>
  );
}

let shownToken: string | undefined;

/** Nothing that one identity has read is shown to the next. */
function show(): void {
  const token = storedToken();
  if (token === shownToken) return;
  shownToken = token;
  queries.clear();
  render(
    <QueryClientProvider key={token} client={queries}>
      {token ? <SignedIn /> : <SignIn />}
    </QueryClientProvider>,
    document.body,
  );
}

takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
addEventListener('storage', show);
show();
