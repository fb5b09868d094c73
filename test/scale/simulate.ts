import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { KUBECONFIG, ROOT, STATE } from '../../hack/lib/paths.ts';
import { nodeTool } from '../../hack/native/layout.ts';
import type { Plan, Results } from './scenario.ts';

const DEFAULTS = { lives: 100, samples: 30, idleMs: 5_000, attempts: 0 };

/** The scenario sees only a loopback and a cluster folder of its own, and all that it starts ends with it. */
const NAMESPACES = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
const PREPARE = `
  ip link set lo up
  mount -t tmpfs scale /run
  mount -t tmpfs scale "$STATE"
  exec "$@"`;

/** The native local cluster brings the programs. */
export const canSimulate = existsSync(nodeTool('kube-apiserver')) && existsSync(STATE);

export async function simulate(plan: Partial<Plan> & Pick<Plan, 'sizes'>): Promise<Results> {
  if (!canSimulate) throw new Error('The simulation needs the native cluster: see docs/local-cluster.md.');
  const scenario = ['node', 'test/scale/scenario.ts', JSON.stringify({ ...DEFAULTS, ...plan })];
  const { stdout } = await execa('unshare', [...NAMESPACES, 'sh', '-euc', PREPARE, 'sh', ...scenario], {
    cwd: ROOT,
    env: { STATE, KUBECONFIG },
    stderr: 'inherit',
    // Unshare ignores anything gentler.
    killSignal: 'SIGKILL',
  });
  return JSON.parse(stdout);
}
