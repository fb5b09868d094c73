import { hash } from 'node:crypto';

export function digestOf(content: string | Buffer): string {
  return `sha256:${hash('sha256', content)}`;
}
