import { Counter, Gauge, Histogram } from 'prom-client';
import type { Shelf } from './store/shelf.ts';

export const metrics = {
  requests: new Counter({
    name: 'rollyard_gateway_requests_total',
    help: 'HTTP requests that were answered.',
    labelNames: ['route', 'status'],
  }),
  collected: new Counter({
    name: 'rollyard_store_collected_files_total',
    help: 'Files that the store has let go.',
  }),
  judgeCalls: new Histogram({
    name: 'rollyard_judge_call_seconds',
    help: "Calls to a judge's provider.",
    labelNames: ['provider', 'outcome'],
    buckets: [1, 2.5, 5, 10, 30, 90],
  }),
  judgeTokens: new Counter({
    name: 'rollyard_judge_tokens_total',
    help: 'Tokens that judges have used.',
    labelNames: ['provider', 'direction'],
  }),
};

export function measureRoom(shelf: Shelf): void {
  if (!shelf.room) return;
  new Gauge({
    name: 'rollyard_store_bytes',
    help: "The size of the store's volume, and what is free of it.",
    labelNames: ['part'],
    async collect() {
      const { freeBytes = 0, totalBytes = 0 } = (await shelf.room?.()) ?? {};
      this.set({ part: 'free' }, freeBytes);
      this.set({ part: 'total' }, totalBytes);
    },
  });
}
