// The pieces that pages are laid out with.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count } from '../format.ts';
import { useRoute } from '../hooks.ts';

const FIRST_LINES = 100;

interface HeadingProps {
  title: string;
  /** The pages above this one. */
  trail?: [title: string, path: string[]][];
  badge?: ComponentChildren;
  about?: ComponentChildren;
  /** Actions. */
  children?: ComponentChildren;
}

export function Heading({ title, trail = [], badge, about, children }: HeadingProps): VNode {
  const { to } = useRoute();
  useEffect(() => void (document.title = `${title} · Rollyard`), [title]);
  return (
    <header class="heading">
      <div>
        {trail.length > 0 && (
          <nav aria-label="Pages above">
            {trail.map(([name, path]) => (
              <a href={to(path)}>{name}</a>
            ))}
          </nav>
        )}
        <div class="row">
          <h1>{title}</h1>
          {badge}
        </div>
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export function Card(props: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        <div class="row">{props.tools}</div>
      </header>
      {props.children}
    </section>
  );
}

export function Stat(props: { label: string; value: string; children?: ComponentChildren }): VNode {
  return (
    <div class="stat" role="group" aria-label={props.label}>
      <span class="muted">{props.label}</span>
      <strong>{props.value}</strong>
      <span class="muted">{props.children}</span>
    </div>
  );
}

/** Leaves out what is unknown. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  const known = Object.entries(of).filter(([, value]) => value !== undefined && value !== '');
  return <dl class="facts">{known.flatMap(([label, value]) => [<dt>{label}</dt>, <dd>{value}</dd>])}</dl>;
}

interface TableProps<T> {
  items: readonly T[];
  keyOf: (item: T) => string;
  columns: Record<string, (item: T) => ComponentChildren>;
}

export function Table<T>({ items, keyOf, columns }: TableProps<T>): VNode {
  const [limit, setLimit] = useState(FIRST_LINES);
  return (
    <div class="card table">
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.slice(0, limit).map((item) => (
            <tr key={keyOf(item)}>
              {Object.values(columns).map((cell) => (
                <td>{cell(item)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {items.length > limit && (
        <button onClick={() => setLimit(2 * limit)}>Show more of {count(items.length)}</button>
      )}
    </div>
  );
}

/** Its words are in the address, as `q`. */
export function Search({ label }: { label: string }): VNode {
  const { query, amended } = useRoute();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      defaultValue={query.q}
      onInput={({ currentTarget }) =>
        location.replace(amended({ q: currentTarget.value.trim().toLowerCase() }))
      }
    />
  );
}

/** A filter in the address, as a link that takes it off. */
export function Chip({ name }: { name: string }): VNode | null {
  const { query, amended } = useRoute();
  if (!query[name]) return null;
  return (
    <a class="button" href={amended({ [name]: undefined, cursor: undefined })} title="Remove this filter">
      <span class="muted">{name}</span> {query[name]} ×
    </a>
  );
}
