import { messageOf } from '../../api/errors.ts';
import { hasStatus } from '../../api/http.ts';
import * as cluster from '../doctor/cluster.ts';
import { fail, note, type Finding } from '../doctor/finding.ts';
import { judge, trial, type TrialFlags } from '../doctor/trial.ts';
import type { OutputFlags } from '../flags.ts';
import { harmless, printJson } from '../output.ts';
import type { Session } from '../session.ts';

type Check = (session: Session, flags: TrialFlags) => Promise<Finding>;

/** A failure in one stage would only be repeated by the next. */
const STAGES: Record<string, Check>[] = [
  { crds: cluster.crds, release: cluster.release, rbac: cluster.rights },
  { admission: cluster.admission, storage: cluster.storage, services: cluster.services },
  { processes: cluster.processLimit, rollout: trial, judge },
];

export async function doctor(session: Session, flags: TrialFlags & OutputFlags): Promise<void> {
  const findings: (Finding & { check: string })[] = [];
  function report(check: string, finding: Finding): void {
    findings.push({ check, ...finding });
    const { level, message, fix } = finding;
    if (!flags.output)
      console.log(
        harmless(
          `${level.padEnd(5)} ${check.padEnd(11)} ${message}${fix ? `\n${' '.repeat(18)}${fix}` : ''}`,
        ),
      );
  }
  const hasFailed = (): boolean => findings.some(({ level }) => level === 'fail');

  // A cluster that cannot be reached at all is an ordinary error.
  report('kubernetes', await cluster.version(session));
  for (const stage of STAGES) {
    if (hasFailed()) break;
    for (const [name, check] of Object.entries(stage))
      report(name, await check(session, flags).catch(unchecked));
  }
  if (flags.output) printJson(findings);
  if (hasFailed()) process.exitCode = 1;
}

function unchecked(error: unknown): Finding {
  return hasStatus(error, 403)
    ? note('You may not read what this check needs.', 'Run it as an administrator.')
    : fail(messageOf(error), 'Run it again. If this stays, read the logs in the namespace of the release.');
}
