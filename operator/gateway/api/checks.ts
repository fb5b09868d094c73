import * as z from 'zod';
import { messageOf } from '../../api/errors.ts';
import type { Ruling } from '../../api/judge.ts';
import type { Judge } from '../judge/judge.ts';
import { hangUpOf, inNamespace, TO_START } from '../requests.ts';
import { NAMESPACE, type Api } from './context.ts';

const QUESTION = {
  criterion: 'Is it a greeting?',
  brief: 'Greet.',
  guidance: '',
  reference: '',
  deliverable: 'Hello.',
};

const judgeCheck = z.object({
  model: z.string().describe("The chart's `judge.model`, or empty."),
  problem: z.string().optional().describe('Why it gave no opinion.'),
});

function problemIn(ruling: Ruling): string | undefined {
  if (ruling.kind === 'opinion') return undefined;
  return ruling.kind === 'refusal' ? 'It refused to answer.' : ruling.message;
}

/** For `rollyard doctor`. */
export function serveJudgeCheck(api: Api, judge: Judge): void {
  api.post(
    `${NAMESPACE}/checks/judge`,
    {
      config: { needs: TO_START },
      schema: {
        operationId: 'checkJudge',
        summary: 'Ask the judge one short question',
        params: inNamespace,
        response: { 200: judgeCheck },
      },
    },
    async (request, reply) => {
      const model = judge.defaultModel;
      if (model === '') return { model };
      const problem = await judge
        .rule({ ...QUESTION, model }, request.id, hangUpOf(reply))
        .then(problemIn, messageOf);
      return { model, problem };
    },
  );
}
