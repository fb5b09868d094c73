// What surrounds every page.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { storeToken } from './gateway.ts';
import { useRoute } from './hooks.ts';
import { Icon } from './parts/icon.tsx';
import { hashOf } from './route.ts';

const SECTIONS = { evals: 'Evals', rollouts: 'Rollouts', tasks: 'Tasks', pools: 'Pools' };
const THEME_KEY = 'rollyard-theme';

const { style } = document.documentElement;
style.colorScheme = localStorage.getItem(THEME_KEY) ?? '';

/** Going back to the system's theme also goes back to following it. */
function switchTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  style.colorScheme = style.colorScheme === other ? '' : other;
  localStorage.setItem(THEME_KEY, style.colorScheme);
}

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src="icon.svg" alt="" width={20} height={20} />
      Rollyard
    </span>
  );
}

export function Frame(props: { namespaces: string[]; children: ComponentChildren }): VNode {
  const { namespace, path, to } = useRoute();
  const place = to(path);
  const main = useRef<HTMLElement>(null);
  // As after a real page load, so that the keyboard and a screen reader start at the top of what is new.
  useLayoutEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <>
      <header class="bar">
        <Brand />
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([section, title]) => (
            <a href={to([section])} aria-current={section === path[0] ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <select
          aria-label="Namespace"
          value={namespace}
          onChange={({ currentTarget: { value } }) =>
            location.assign(hashOf({ namespace: value, path: path.slice(0, 1), query: {} }))
          }
        >
          {[...new Set([...props.namespaces, namespace])].map((name) => (
            <option>{name}</option>
          ))}
        </select>
        <button class="plain" title="Switch the theme" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
        <button class="plain" title="Sign out" onClick={() => storeToken('')}>
          <Icon name="leave" />
        </button>
      </header>
      <main key={place} ref={main} tabIndex={-1}>
        {props.children}
      </main>
    </>
  );
}
