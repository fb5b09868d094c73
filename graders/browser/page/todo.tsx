import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MAX_DESCRIPTION_LENGTH, MAX_ITEMS, MAX_TITLE_LENGTH } from '../limits.ts';
import type { Item, TodoAction, TodoList } from '../todo.ts';

const FILTERS = ['All', 'Active', 'Completed'] as const;
type Filter = (typeof FILTERS)[number];

type Act = (action: TodoAction) => void;

export function TodoApp({ list: { items }, act }: { list: TodoList; act: Act }): VNode {
  const [filter, setFilter] = useState<Filter>('All');
  const [search, setSearch] = useState('');
  const shown = items.filter((item) => matches(item, filter, search));
  return (
    <main class="todo" spellcheck={false}>
      <header>
        <h1>Todo list</h1>
        <p role="status">{statusOf(items)}</p>
      </header>
      <NewItem full={items.length >= MAX_ITEMS} act={act} />
      <section aria-label="Items">
        <div class="bar">
          <div role="group" aria-label="Filter">
            {FILTERS.map((name) => (
              <button aria-pressed={name === filter} onClick={() => setFilter(name)}>
                {name}
              </button>
            ))}
          </div>
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            autocomplete="off"
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          />
        </div>
        {shown.length === 0 ? (
          <p class="empty">{items.length === 0 ? 'Nothing to do yet.' : 'No item matches.'}</p>
        ) : (
          <ul>
            {shown.map((item) => (
              <Row key={item.id} item={item} act={act} />
            ))}
          </ul>
        )}
        <div class="bar">
          <button onClick={() => act({ type: 'completeAll' })}>Complete all</button>
          <button class="danger" onClick={() => act({ type: 'deleteCompleted' })}>
            Delete completed
          </button>
        </div>
      </section>
    </main>
  );
}

function matches({ title, description, completed }: Item, filter: Filter, search: string): boolean {
  const wanted = filter === 'All' || completed === (filter === 'Completed');
  return wanted && `${title}\n${description}`.toLowerCase().includes(search.toLowerCase());
}

function statusOf(items: Item[]): string {
  const progress = `${items.filter(({ completed }) => completed).length} of ${items.length} completed`;
  return items.length < MAX_ITEMS ? progress : `${progress}. The list is full.`;
}

/** The fields keep their own text, so that no update from the server can overwrite a keystroke. */
function NewItem({ full, act }: { full: boolean; act: Act }): VNode {
  const title = useRef<HTMLInputElement>(null);
  const description = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => title.current?.focus(), []);

  function add(event: Event): void {
    event.preventDefault();
    if (!title.current?.value.trim()) return;
    act({ type: 'add', title: title.current.value, description: description.current?.value ?? '' });
    title.current.form?.reset();
    title.current.focus();
  }

  return (
    <form aria-label="New item" autocomplete="off" onSubmit={add}>
      <label>
        Title
        <input ref={title} name="title" maxLength={MAX_TITLE_LENGTH} placeholder="What needs doing?" />
      </label>
      <label>
        Description
        <input
          ref={description}
          name="description"
          maxLength={MAX_DESCRIPTION_LENGTH}
          placeholder="Optional"
        />
      </label>
      <button disabled={full}>Add</button>
    </form>
  );
}

function Row({ item: { id, title, description, completed }, act }: { item: Item; act: Act }): VNode {
  return (
    <li>
      <label>
        <input
          type="checkbox"
          aria-label={title}
          checked={completed}
          onChange={({ currentTarget }) => act({ type: 'mark', id, completed: currentTarget.checked })}
        />
        <span>
          <strong>{title}</strong>
          {description && <small>{description}</small>}
        </span>
      </label>
      <button class="danger" aria-label={`Delete ${title}`} onClick={() => act({ type: 'delete', id })}>
        Delete
      </button>
    </li>
  );
}
