import { Counter, Gauge } from 'prom-client';
import type { Usage } from '../api/agent.ts';
import { splitModel } from '../api/model.ts';

export const metrics = {
  episodes: new Gauge({ name: 'rollyard_runner_episodes', help: 'Agents that this runner is running.' }),
  replies: new Counter({
    name: 'rollyard_model_replies_total',
    help: "Replies from agents' models.",
    labelNames: ['provider'],
  }),
  tokens: new Counter({
    name: 'rollyard_model_tokens_total',
    help: "Tokens that agents' models have used. Those cached are among those in.",
    labelNames: ['provider', 'direction'],
  }),
};

export function countReply(model: string, { inputTokens, cachedTokens, outputTokens }: Usage): void {
  const { provider } = splitModel(model);
  metrics.replies.inc({ provider });
  for (const [direction, tokens] of Object.entries({
    in: inputTokens,
    cached: cachedTokens,
    out: outputTokens,
  }))
    metrics.tokens.inc({ provider, direction }, tokens);
}
