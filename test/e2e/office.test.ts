// The workspace Environment, in real pods, with no judge configured.
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, describe, expect, test } from '@jest/globals';
import { TASKS } from '../../operator/api/task.ts';
import { applyBuiltInTask } from '../../operator/tasks/apply.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { taskManifest } from '../../operator/tasks/manifest.ts';
import { folderWith } from '../support/folders.ts';
import { NOTE, noteTask, RIGHT_NOTE, withRubric } from '../support/office-task.ts';
import { artifact } from '../support/rollouts.ts';
import { kube, site } from '../support/site.ts';

const PATHOLOGY = 'medsec-pathology-forms';
const AUDIT = 'acct-afc-audit-sampling';
const FORMS = 'deliverable/pathology_bulk_forms.xlsx';

afterEach(() => site.tidy());

async function after(script: string, task: string, input?: string) {
  const rollout = await site.start({ task, judge: 'none' });
  expect(await site.sh(rollout, script, input)).toMatchObject({ exitCode: 0 });
  return { rollout, status: await site.submit(rollout) };
}

async function afterSolving(script: string, task = PATHOLOGY) {
  const { spec } = (await kube.get(TASKS, { namespace: site.namespace, name: task }))!;
  const solution = spec.solution.find(({ path }) => path === 'solve.py')!.text;
  return (await after(`set -e; cat > solve.py; ${spec.solve}; ${script}`, task, solution)).status;
}

test('without a judge, a Rollout fails before it is Ready, and says what to do', async () => {
  const { status } = await site.run({ task: PATHOLOGY });
  expect(status).toMatchObject({ phase: 'Failed', reason: 'JudgeNotConfigured' });
  expect(status.message).toMatch(/judge\.model.*--no-judge/);
  expect([status.readyAt, status.reward]).toEqual([undefined, undefined]);
});

test('--no-judge is marked in the status and in the stored result', async () => {
  const rollout = JSON.parse((await site.cli(['run', PATHOLOGY, '--no-judge', '-o', 'json'])).stdout);
  expect(rollout.status).toMatchObject({ reward: 1, passed: true, provenance: { judge: 'none' } });
  expect(JSON.parse(await text(await artifact(rollout, rollout.status.artifacts.result))).judge).toBe('none');
});

test('the workspace has its tools, its folders, and nothing hidden', async () => {
  const rollout = await site.start({ task: PATHOLOGY, judge: 'none' });
  const script = `set -e; test "$(id -u)" = 1000; test -w deliverable; ls reference_files/*.xlsx
    python3 -c 'import openpyxl, docx, pptx, pypdf, pandas, reportlab; d = docx.Document(); d.add_paragraph("Hello"); d.save("a.docx")'
    soffice --headless --convert-to pdf a.docx; pdftotext a.pdf -
    find / -name rubric.yaml -o -name check.ts 2>/dev/null | wc -l`;
  expect(await site.sh(rollout, script)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Hello[^]*\b0$/),
  });
});

test("changing the workspace's inputs does not change the truth", async () => {
  await site.cli(['sync', noteTask()]);
  const { status } = await after(`echo 7 > reference_files/total.txt; echo '7, Thanks' > ${NOTE}`, 'note');
  expect(status.reward).toBe(0.25);
});

test('a misnamed deliverable is found among much else, and named', async () => {
  const status =
    await afterSolving(`mkdir -- '-my out' junk; (cd junk; touch $(seq 2000); head -c 20M /dev/zero > big.xlsx)
    mv ${FORMS} './-my out/Pathology_Bulk_Forms \\final é.XLSX'`);
  expect(status.reward).toBe(1);
  expect(status.message).toContain('Graded -my out/Pathology_Bulk_Forms \\final é.XLSX');
});

test('formulas are recalculated in the sandbox, even after a fork bomb', async () => {
  const formulas = `import openpyxl
book = openpyxl.load_workbook("${FORMS}")
for sheet in book:
    for row in sheet.iter_rows():
        for cell in row:
            if isinstance(cell.value, str) and cell.value.isalnum(): cell.value = f"=_xlfn.XLOOKUP(1,{{1}},{{\\"{cell.value}\\"}})"
book.save("${FORMS}")`;
  const status = await afterSolving(
    `python3 -c '${formulas}'; (while :; do sleep 600 & done) &>/dev/null </dev/null & sleep 2 || true`,
  );
  expect(status).toMatchObject({ reason: 'Submitted', reward: 1 });
});

test.each([
  ['corrupt', `echo words > ${FORMS}`, /cannot be read/],
  ['oversized', `head -c 9M /dev/urandom > ${FORMS}`, /exceeds 8 MiB/],
  [
    'a zip bomb',
    `python3 -c 'import zipfile as z; f = z.ZipFile("${FORMS}", "w", z.ZIP_DEFLATED); f.writestr("xl/workbook.xml", bytes(400_000_000)); f.close()'`,
    /cannot be read/,
  ],
  ['a link', `ln -s ../reference_files/*.xlsx ${FORMS}`, /There is no deliverable/],
])('a deliverable that is %s is graded 0, with the cause', async (_name, script, message) => {
  const { status } = await after(script, PATHOLOGY);
  expect(status).toMatchObject({ phase: 'Graded', reward: 0, message: expect.stringMatching(message) });
});

test('sync refuses a broken rubric, and validate names a script that throws', async () => {
  expect(await site.cli(['sync', noteTask(withRubric({ checksShare: 'half' }))])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^rollyard: \S+\/note\/hidden\/rubric.yaml:1: checksShare/),
  });
  const throwing = noteTask({ 'hidden/check.ts': "export default () => { throw new Error('Oops'); };" });
  expect(await site.cli(['sync', throwing])).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await site.cli(['validate', 'note', '--runs=1', '--no-judge'])).stdout).toMatch(
    /reference: Failed \(GraderError\).*check.ts:1: Error: Oops/,
  );
});

describe('regrade', () => {
  const regrade = async (name: string) =>
    JSON.parse((await site.cli(['regrade', name, '-o', 'json'])).stdout);

  test('uses the current rubric, and leaves the first record as it was', async () => {
    await site.cli(['sync', noteTask()]);
    const { rollout, status } = await after(`echo '${RIGHT_NOTE.slice(0, 15)}' > my-note.txt`, 'note');
    await site.cli(['sync', noteTask(withRubric({ checks: { total: 1, thanks: 1 } }))]);
    const again = await regrade(rollout.metadata.name);
    expect(again.status).toMatchObject({ reason: 'Regraded', reward: 0.5, provenance: { judge: 'none' } });
    expect(again.spec.regrade.name).toBe(rollout.metadata.name);
    expect((await site.rollouts.get(rollout.metadata.name)).status).toEqual({ ...status, reward: 0.75 });
  });

  test.each(['simple-dff', 'todo-complete-3'])('works for %s', async (task) => {
    const { metadata, status } = await site.run({ task });
    expect((await regrade(metadata.name)).status).toMatchObject({
      reason: 'Regraded',
      reward: 1,
      seed: status.seed,
    });
  });

  test('says so if there is no submission, or the store has lost it', async () => {
    const { metadata } = await site.run({ args: { absent: 1 } });
    expect((await site.cli(['regrade', metadata.name])).stderr).toContain('has no stored submission');
    const lost = { name: 'gone', uid: 'gone', submission: `sha256:${'0'.repeat(64)}` };
    const { status } = await site.run({ agent: undefined, regrade: lost });
    expect(status).toMatchObject({ phase: 'Failed', reason: 'SubmissionNotFound' });
  });
});

describe('import gdpval', () => {
  const authentic = process.env.ROLLYARD_GDPVAL;
  const builtIn = async (name: string) => taskManifest(readTaskFolders(`tasks/${name}`)[0]!, site.namespace);
  const inputsOf = async (name: string) =>
    (await kube.get(TASKS, { namespace: site.namespace, name }))!.spec.visible;
  afterAll(async () => {
    for (const name of [AUDIT, PATHOLOGY]) await site.cli(['sync', `tasks/${name}`]);
  });

  test('names a file that it cannot find, and changes nothing', async () => {
    const before = await inputsOf(AUDIT);
    const { stderr } = await site.cli(['import', 'gdpval', folderWith({ 'Population v2.xlsx': 'x' })]);
    expect(stderr).toMatch(/Task "medsec-pathology-forms" needs a file named/);
    expect(await inputsOf(AUDIT)).toEqual(before);
  });

  (authentic ? test : test.skip)(
    'swaps in the authentic files, which validate and outlast an upgrade',
    async () => {
      const generated = await inputsOf(AUDIT);
      expect(await site.cli(['import', 'gdpval', authentic!])).toMatchObject({ exitCode: 0 });
      const swapped = await inputsOf(AUDIT);
      expect(swapped).not.toEqual(generated);
      await applyBuiltInTask(kube, await builtIn(AUDIT));
      expect(await inputsOf(AUDIT)).toEqual(swapped);
      expect((await site.cli(['validate', AUDIT, PATHOLOGY, '--runs=1', '--no-judge'])).stdout).toContain(
        '2 of 2 Tasks are valid',
      );
    },
  );
});
