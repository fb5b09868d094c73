// The office grader and its real sandbox, with the judge played by the test.
import { describe, expect, test } from '@jest/globals';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { vet } from '../../../operator/tasks/vet.ts';
import { NOTE, noteTask, RIGHT_NOTE, withRubric } from '../../support/office-task.ts';
import { gradeOffice } from '../../support/office.ts';

function judgeThat(rule: (question: any) => any = () => true) {
  const asked: any[] = [];
  async function ask(question) {
    asked.push(question);
    const ruling = await rule(question);
    return typeof ruling === 'boolean' ? { kind: 'opinion', met: ruling, explanation: 'Because.' } : ruling;
  }
  return { model: 'mock/judge', ask, asked };
}
const doubting = (words: string) => judgeThat(({ criterion }) => !criterion.includes(words));

const grade = async (text: string, judge?: any, changes = {}) =>
  (await gradeOffice(noteTask(changes), { [NOTE]: text }, { judge })).verdict;

describe('the reward', () => {
  test.each<[string, string, any, number]>([
    ['all is well', RIGHT_NOTE, judgeThat(), 1],
    ['a check fails', '42', judgeThat(), 0.9],
    ['an axis is unmet', RIGHT_NOTE, doubting('clear'), 0.85],
    ['the checks find an invention', `${RIGHT_NOTE} unicorn`, judgeThat(), 0.3],
    ['the judge finds an invention', RIGHT_NOTE, doubting('invents'), 0.3],
    ['the cap does not raise a low reward', 'Thanks', judgeThat(() => false), 0.1],
    ['without a judge, the checks are all of it', RIGHT_NOTE, undefined, 1],
    ['without a judge, a check weighs more', '42', undefined, 0.75],
    ['without a judge, the cap still holds', `${RIGHT_NOTE} unicorn`, undefined, 0.3],
  ])('%s', async (_name, text, judge, reward) => {
    const verdict = await grade(text, judge);
    expect([verdict.reward, verdict.passed]).toEqual([reward, reward === 1]);
    expect(verdict.message.startsWith('Checks only, with no judge.')).toBe(judge === undefined);
  });

  test('a Task sets its own cap, and invented data never passes', async () => {
    expect(await grade(`${RIGHT_NOTE} unicorn`, undefined, withRubric({ fabricationCap: 1 }))).toMatchObject({
      reward: 1,
      passed: false,
    });
  });

  test('each axis is a nested subscore, with its reasons', async () => {
    expect((await grade(RIGHT_NOTE, doubting('clear'))).subscores[1]).toEqual({
      name: 'judge',
      value: 0.75,
      weight: 0.6,
      subscores: [
        { name: 'accuracy', value: 1, weight: 0.75, message: 'Because.' },
        { name: 'clarity', value: 0, weight: 0.25, message: 'Because.' },
      ],
    });
  });

  test('a missing deliverable scores 0, and costs no call', async () => {
    const judge = judgeThat();
    const { verdict } = await gradeOffice(noteTask(), {}, { judge });
    expect([verdict.reward, judge.asked]).toEqual([0, []]);
    expect(verdict.message).toContain(`There is no ${NOTE}`);
  });
});

describe('the judge', () => {
  test('is asked everything at once', async () => {
    const all = Promise.withResolvers<boolean>();
    const judge = judgeThat(() => (judge.asked.length === 3 && all.resolve(true), all.promise));
    expect((await grade(RIGHT_NOTE, judge)).reward).toBe(1);
    expect(judge.asked[0]).toMatchObject({
      brief: 'Report the total.',
      reference: expect.stringContaining('42'),
    });
  });

  const long = `${RIGHT_NOTE}\n${'Filler.\n'.repeat(15_000)}THE END`;

  test('reads far past 50,000 characters', async () => {
    const judge = judgeThat();
    expect((await grade(long, judge)).subscores[1]!.message).toBeUndefined();
    expect(judge.asked[0].deliverable.match(/Filler/g)).toHaveLength(15_000);
  });

  test('with a small context reads less, and the cut is recorded', async () => {
    const judge = judgeThat(({ deliverable }) => deliverable.length < 20_000 || { kind: 'tooLong' });
    const { reward, subscores } = await grade(long, judge);
    expect(reward).toBe(1);
    expect(subscores[1]!.message).toMatch(
      /Left out, to fit the judge: deliverable\/note.txt: Body: \d+ of \d+ bytes/,
    );
  });

  test('cannot be provoked into a fault', async () => {
    const judge = judgeThat(({ deliverable }) => !deliverable.includes('TABOO') || { kind: 'refusal' });
    expect((await grade(`${RIGHT_NOTE} TABOO`, judge)).reward).toBe(0.3);
  });

  test('that refuses once, by chance, is asked again', async () => {
    const judge = judgeThat(() => judge.asked.length > 1 || { kind: 'refusal' });
    expect((await grade(RIGHT_NOTE, judge)).reward).toBe(1);
  });

  test.each(['refusal', 'tooLong'])('gives no score if every answer is %s', async (kind) => {
    await expect(
      grade(
        RIGHT_NOTE,
        judgeThat(() => ({ kind })),
      ),
    ).rejects.toMatchObject({ reason: 'JudgeUnavailable' });
  });
});

describe('a broken Task is never a 0', () => {
  const script = (source: string) => ({ 'hidden/check.ts': source });
  const giving = (checks: string) =>
    script(`export default () => ({ checks: { thanks: { value: 1 }, ${checks} } })`);

  test.each<[Record<string, string>, RegExp]>([
    [script('\nconst = 1'), /hidden\/check.ts:2: /],
    [{ 'hidden/key.json': '{' }, /hidden\/key.json: /],
    [{ 'hidden/rubric.yaml': 'checks: {a: 1}\nchecksShare: 2' }, /hidden\/rubric.yaml:2: checksShare/],
    [withRubric({ axis: {} }), /axis: unknown field/],
    [withRubric({ axes: {} }), /checksShare: expected less than 1 with axes, and 1 without/],
    [withRubric({ checks: {} }), /checks: expected 1 to 50/],
    [
      { 'task.yaml': 'environment: w\nprompt: p\ngrader: {name: office, options: {deliverables: [a.odt]}}' },
      /deliverables.0/,
    ],
  ])('sync refuses %j', async (changes, message) => {
    const [folder] = readTaskFolders(noteTask(changes));
    expect(() => vet(folder!)).toThrow(message);
    await expect(grade(RIGHT_NOTE, undefined, changes)).rejects.toMatchObject({ reason: 'InvalidTask' });
  });

  test.each<[Record<string, string>, RegExp]>([
    [script('export const check = 1'), /must export a function as its default/],
    [script("import 'lodash'"), /"lodash" is neither/],
    [script("import { nope } from 'rollyard/office'"), /nope/],
    [script("\nthrow new Error('At load')"), /hidden\/check.ts:2: Error: At load/],
    [script("export default () => {\n\n  throw new Error('Oops') }"), /hidden\/check.ts:3: Error: Oops/],
    [script("export default ({ input }) => input('absent.csv')"), /no readable reference_files\/absent.csv/],
    [script('export default () => {}'), /invalid findings/],
    [script('export default () => process.exit(0)'), /no valid reply to office.check/],
    [giving('total: { value: NaN }'), /invalid findings/],
    [giving('total: { value: 2 }'), /invalid findings/],
    [giving('totl: { value: 1 }'), /gave the checks "thanks, totl", and the rubric weighs "thanks, total"/],
    [{ 'visible/reference_files/bad.xlsx': 'not a workbook' }, /reference_files\/bad.xlsx cannot be read/],
  ])('grading faults on %j', async (changes, message) => {
    const error = await grade(RIGHT_NOTE, undefined, changes).catch((thrown) => thrown);
    expect(error).toMatchObject({
      reason: expect.stringMatching(/InvalidTask|GraderError/),
      message: expect.stringMatching(message),
    });
  });
});

test("a script imports its Task's other files, saved on Windows or not", async () => {
  const changes = {
    'hidden/check.ts':
      "\uFEFFimport { checks } from './lib/my checks.ts';\r\nexport default () => ({ checks });\r\n",
    'hidden/lib/my checks.ts':
      "import key from '../key.json' with { type: 'json' };\nexport const checks: object = key;",
    'hidden/key.json': '\uFEFF{"total": {"value": true}, "thanks": {"value": 0}}',
    'hidden/rubric.yaml': '\uFEFFchecks:\r\n  total: 1\r\n  thanks: 1\r\n',
  };
  expect((await grade('', undefined, changes)).reward).toBe(0.5);
});
