import { readDataset } from '../../tasks/verilog-eval/dataset.ts';
import { taskOf } from '../../tasks/verilog-eval/task.ts';
import { writeTasks } from '../../tasks/verilog-eval/write.ts';
import { counted } from '../reports/phrases.ts';

/** Needs no cluster. Every problem is read and checked before anything is written. */
export async function importVerilogEval(folder: string, { out }: { out: string }): Promise<void> {
  const { problems, licence } = await readDataset(folder);
  const removed = writeTasks(
    problems.map((problem) => taskOf(problem, licence)),
    out,
  );
  if (removed.length > 0) console.error(`Removed an earlier import's ${removed.join(', ')}.`);
  if (!licence)
    console.error(`Upstream's LICENSE is not in or beside ${folder}. Add it before you share these Tasks.`);
  console.log(`Wrote ${counted(problems.length, 'task folder')} to ${out}. Apply with \`rollyard sync\`.`);
}
