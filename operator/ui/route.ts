// Addresses are in the fragment, so that they work below any proxy's path: #/NAMESPACE/SECTION/...?QUERY

export type Query = Record<string, string | undefined>;

export interface Route {
  namespace: string;
  path: string[];
  query: Query;
}

/** Parts of an address go into requests, and a stranger's link must not steer those elsewhere. */
const NAME = /^[a-z0-9][-.a-z0-9]*$/;

export function parseRoute(hash: string): Route {
  const [, place = '', search] = /^#?([^?]*)(.*)$/s.exec(hash) ?? [];
  const [namespace = '', ...path] = place
    .split('/')
    .filter(Boolean)
    .map((part) => (NAME.test(part) ? part : '-'));
  return { namespace, path, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export function hashOf({ namespace, path, query }: Route): string {
  return withQuery(['#', namespace, ...path].join('/'), query);
}

/** The parts of a path that a pattern's stars stand for, if it fits. */
export function matchRoute(pattern: string, path: string[]): string[] | undefined {
  const parts = pattern.split('/');
  const fits = parts.length === path.length && parts.every((part, at) => part === '*' || part === path[at]);
  return fits ? path.filter((_name, at) => parts[at] === '*') : undefined;
}
