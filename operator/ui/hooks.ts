// What the browser knows, as hooks.
import { createContext, type RefObject } from 'preact';
import { useContext, useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { hashOf, parseRoute, type Query, type Route } from './route.ts';

/** Reads a value now, and again at each event. */
export function useReading<T>(target: EventTarget, event: string, read: () => T): T {
  const [value, setValue] = useState(read);
  useLayoutEffect(() => {
    const update = (): void => setValue(read());
    target.addEventListener(event, update);
    return () => target.removeEventListener(event, update);
  }, [target, event]);
  return value;
}

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}

export const RouteContext = createContext(parseRoute(''));

export interface Router extends Route {
  /** The address of another page in this namespace. */
  to: (path: string[], query?: Query) => string;
  /** This page's, with other parameters. */
  amended: (changes: Query) => string;
}

export function useRoute(): Router {
  const route = useContext(RouteContext);
  return {
    ...route,
    to: (path, query = {}) => hashOf({ ...route, path, query }),
    amended: (changes) => hashOf({ ...route, query: { ...route.query, ...changes } }),
  };
}
