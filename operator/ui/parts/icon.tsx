import type { VNode } from 'preact';

const PATHS = {
  theme: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h5M8 8h6M8 11h5',
  leave: 'M6.5 2.5h-4v11h4M10.5 5l3 3-3 3M13.5 8h-7',
  download: 'M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
