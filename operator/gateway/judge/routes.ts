import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { JUDGE_PATH, questionSchema } from '../../api/judge.ts';
import type { Access } from '../access.ts';
import { hangUpOf, parsed, tokenOf } from '../requests.ts';
import type { Judge } from './judge.ts';

const choiceSchema = z.object({ model: z.string().optional() });

/** Only for sidecars. The grant is checked before any of the body is read. */
export function serveJudge(app: FastifyInstance, access: Access, judge: Judge): void {
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'string' },
    app.getDefaultJsonParser('error', 'error'),
  );
  app.addHook('onRequest', async (request) => void access.requireGrant(tokenOf(request)));

  app.get(JUDGE_PATH, async (request) => ({
    model: await judge.choose(parsed(choiceSchema, request.query).model),
  }));

  app.post(JUDGE_PATH, (request, reply) => {
    const { writes } = access.requireGrant(tokenOf(request));
    return judge.rule(parsed(questionSchema, request.body), writes.id, hangUpOf(reply));
  });
}
