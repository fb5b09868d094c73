// What is shown in place of data.
import { useQuery } from '@tanstack/preact-query';
import type { ComponentChildren, FunctionComponent, VNode } from 'preact';
import type { Result } from '../data.ts';
import { statusOf } from '../gateway.ts';

const PROBLEMS: Record<number, [title: string, advice?: string]> = {
  400: ['This address is not valid'],
  403: ['You may not see this', "An administrator can grant it through the chart's users or viewers."],
  404: ['Not found', 'It may have expired or been deleted, or be in another namespace.'],
  422: ['There is nothing to show'],
};

export function Empty(props: { title: string; command?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{props.title}</h2>
      {props.children && <p>{props.children}</p>}
      {props.command && <pre class="command">{props.command}</pre>}
    </div>
  );
}

export function Notice({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="notice" role="alert">
      {children}
    </p>
  );
}

interface LoadedProps<T> {
  result: Result<T>;
  /** Leaves it to the parts inside to tell of an outage. */
  isQuiet?: boolean;
  children: (data: T) => ComponentChildren;
}

/** Through an outage, what was read before stays in view. */
export function Loaded<T>({ result: { data, error }, isQuiet, children }: LoadedProps<T>): VNode {
  const problem = PROBLEMS[statusOf(error) ?? 0];
  if (error && (problem || data === undefined)) {
    const [title, advice] = problem ?? ['This could not be loaded', 'If this stays, reload the page.'];
    return (
      <div role="alert">
        <Empty title={title}>
          {error.message} {advice}
        </Empty>
      </div>
    );
  }
  if (data === undefined) return <div class="loading" role="progressbar" aria-label="Loading" />;
  return (
    <>
      {error && !isQuiet && <Notice>This may be out of date. {error.message}</Notice>}
      {children(data)}
    </>
  );
}

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  name: string,
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  return (props) => (
    <Loaded result={useQuery({ queryKey: [name], queryFn: load, staleTime: Infinity })}>
      {(Component) => <Component {...props} />}
    </Loaded>
  );
}
