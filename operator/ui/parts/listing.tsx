import type { ComponentChildren, VNode } from 'preact';
import { useBase, useGet, useLive } from '../data.ts';
import { count } from '../format.ts';
import { useRoute } from '../hooks.ts';
import { withQuery, type Query } from '../route.ts';
import { Loaded } from './states.tsx';

export interface Page<T> {
  items: T[];
  total: number;
  next?: string;
}

interface Props<T> {
  resource: 'evals' | 'rollouts' | 'environments';
  filter?: Query;
  empty: VNode;
  children: (items: T[]) => ComponentChildren;
}

/** One page of a resource, kept up to date. */
export function Listing<T>({ resource, filter, empty, children }: Props<T>): VNode {
  const { query, amended } = useRoute();
  const page = useGet<Page<T>>(withQuery(`${useBase()}/${resource}`, { ...filter, cursor: query.cursor }));
  // Unfiltered, since a filtered stream does not tell of what has left the filter.
  useLive(resource, page);
  return (
    <Loaded result={page}>
      {({ items, total, next }) => (
        <>
          {items.length > 0 ? children(items) : empty}
          {total > items.length && (
            <nav class="row pages" aria-label="Pages">
              <span class="muted">
                {count(items.length)} of {count(total)}
              </span>
              {query.cursor && (
                <a class="button" href={amended({ cursor: undefined })}>
                  Newest
                </a>
              )}
              {next && (
                <a class="button" href={amended({ cursor: next })} onClick={() => scrollTo(0, 0)}>
                  Older
                </a>
              )}
            </nav>
          )}
        </>
      )}
    </Loaded>
  );
}
