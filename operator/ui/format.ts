// Figures as a person reads them.

export const NONE = '–';

function formatter(options: Intl.NumberFormatOptions): (value: number) => string {
  const numbers = new Intl.NumberFormat('en', options);
  return (value) => numbers.format(value);
}

export const count = formatter({});
export const compact = formatter({ notation: 'compact' });
const asPercent = formatter({ style: 'percent', maximumFractionDigits: 1 });

export function counted(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Only the whole reads as 1, and only none at all as 0. */
function shortOfTheEnds(value: number, digits: number): number {
  const step = 10 ** -digits;
  return value <= 0 || value >= 1 ? value : Math.min(Math.max(value, step), 1 - step);
}

export function percent(value: number): string {
  return asPercent(shortOfTheEnds(value, 3));
}

export function score(value: number | null | undefined, digits = 2): string {
  return value === null || value === undefined ? NONE : shortOfTheEnds(value, digits).toFixed(digits);
}

const withSign = formatter({ signDisplay: 'exceptZero', minimumFractionDigits: 3 });

export function signed(value: number | null): string {
  return value === null ? NONE : withSign(value).replace('-', '−');
}

export function duration(ms: number): string {
  if (Number.isNaN(ms)) return NONE;
  if (ms < 999.5) return `${Math.max(Math.round(ms), 0)} ms`;
  if (ms < 9_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const parts =
    minutes < 60 ? { min: minutes, s: seconds % 60 } : { h: Math.floor(minutes / 60), min: minutes % 60 };
  return Object.entries(parts)
    .flatMap(([unit, amount]) => (amount > 0 ? `${amount} ${unit}` : []))
    .join(' ');
}

/** NaN if either is unknown. */
export function msBetween(from = '', to = ''): number {
  return Date.parse(to) - Date.parse(from);
}

export function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}
