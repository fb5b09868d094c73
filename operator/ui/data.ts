// Reading from the gateway, and keeping what was read up to date.
import { QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/preact-query';
import { useEffect } from 'preact/hooks';
import { request, statusOf } from './gateway.ts';
import { useReading, useRoute } from './hooks.ts';

export const NAMESPACES = '/v1/namespaces';

const REFRESH_GAP_MS = 400;
const POLL_MS = 2_000;

export type Result<T> = UseQueryResult<T>;

function mayPass(error: unknown): boolean {
  return (statusOf(error) ?? 500) >= 429;
}

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    // Loopback answers even when the machine is offline.
    queries: { networkMode: 'always', retry: false },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    // The page's root asks for these, and offers to sign in if it is refused.
    onError(error, { queryKey: [path] }) {
      if (statusOf(error) === 401 && path !== NAMESPACES)
        void queries.invalidateQueries({ queryKey: [NAMESPACES] });
    },
  }),
});

export interface Reading<T> {
  /** Without it, the answer is JSON. */
  parse?: (response: Response) => Promise<T>;
  /** Whether to ask again and again, for what has no stream of events. */
  poll?: (data: T | undefined) => boolean;
  isFixed?: boolean;
}

/** Reads nothing while there is no path. After an outage it tries again by itself. */
export function useGet<T>(path: string | undefined, { parse, poll, isFixed }: Reading<T> = {}): Result<T> {
  return useQuery({
    queryKey: [path],
    enabled: path !== undefined,
    async queryFn({ signal }) {
      const response = await request(path ?? '', { signal });
      return parse ? parse(response) : (response.json() as Promise<T>);
    },
    staleTime: isFixed ? Infinity : 0,
    refetchInterval: ({ state: { data, error } }) =>
      (error ? mayPass(error) : poll?.(data)) === true && POLL_MS,
  });
}

/** The API's path for the namespace in the address. */
export function useBase(): string {
  return `${NAMESPACES}/${useRoute().namespace}`;
}

export function useRights(): Partial<Record<'start' | 'act' | 'end', boolean>> {
  return useGet<object>(`${useBase()}/rights`).data ?? {};
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** An event says only that it is time to read again. So none can be missed, and a burst costs one request. */
async function follow(path: string, refresh: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  let queue = Promise.resolve();
  let isQueued = false;
  function write(): void {
    if (isQueued) return;
    isQueued = true;
    queue = queue.then(async () => {
      isQueued = false;
      if (!signal.aborted) await refresh();
      await sleep(REFRESH_GAP_MS);
    });
  }

  while (!signal.aborted) {
    await request(path, { signal })
      .then(({ body }) => body?.pipeTo(new WritableStream({ write })))
      .catch(write);
    await sleep(POLL_MS);
  }
}

/** A browser has six connections to an origin for all its tabs, so a page has one stream, and only while it is seen. */
export function useLive(events: string | undefined, ...results: Result<unknown>[]): void {
  const base = useBase();
  const isHidden = useReading(document, 'visibilitychange', () => document.hidden);
  useEffect(() => {
    if (!events || isHidden) return undefined;
    const stop = new AbortController();
    const refresh = (): Promise<unknown> => Promise.all(results.map(({ refetch }) => refetch()));
    void follow(`${base}/events/${events}`, refresh, stop.signal);
    return () => stop.abort();
  }, [base, events, isHidden]);
}
