// The manual's commands as they stand, with what a reader would do around them. test/e2e/docs.test.ts runs each script.
import { API_VERSION } from '../../operator/api/meta.ts';
import { blocksIn } from './manual.ts';

interface Walkthrough {
  title: string;
  /** Bash, in a new folder that has `files` and the checkout's `examples`. $CHECKOUT has the rest. */
  script: string;
  files?: Record<string, string>;
  prints: (string | RegExp)[];
}

const sh = (page: string, section?: string) => blocksIn(page, 'sh', section).join('');
const guide = (page: string, section?: string) => ({
  script: sh(page, section),
  prints: blocksIn(page, 'text', section),
});
const reference = (...commands: string[]) =>
  commands.map((command) => sh('docs/reference/cli.md', `rollyard ${command}`)).join('');

const create = (kind: string, name: string, spec: object) =>
  `kubectl create -f - <<<'${JSON.stringify({ apiVersion: API_VERSION, kind, metadata: { name }, spec })}'`;

/** Ends each command that would serve until Ctrl-C, once it has printed its address. */
const UNTIL_ADDRESS = `rollyard() {
  if [[ $1 =~ ^(watch|connect|ui|hud)$ && $* != *--print-tasks* ]]; then
    read -r address < <(exec rollyard "$@")
    kill $! && wait $! || true
    echo "$1: $address"
  else command rollyard "$@"; fi
}
`;

const OFFICE_FILES = Object.fromEntries(
  ['yaml', 'ts']
    .flatMap((language) => blocksIn('docs/office.md', language))
    .map((block) => [`reorder/${/^\S+ (.*)/.exec(block)![1]}`, block]),
);

export const WALKTHROUGHS: Walkthrough[] = [
  {
    title: "the README's first Eval, and its first Task",
    script: sh('README.md', 'Run an eval') + sh('README.md', 'Write a task'),
    prints: [/first: Completed\nMean +1.000/, 'durations: reference 1, none 0, 3 wrong answers caught'],
  },
  {
    title: 'a Rollout with kubectl alone',
    script: sh('docs/concepts.md'),
    prints: [/try-counter +simple-counter +Graded +1/],
  },
  {
    title: 'an Eval with kubectl alone',
    script: sh('docs/evals.md', 'With kubectl alone'),
    prints: [/first-eval +Completed +4 +4 +0 +1 +0/],
  },
  {
    title: 'a small Task with kubectl',
    script: 'kubectl apply -f examples/kubectl/inverter-task.yaml; rollyard validate inverter --runs 1',
    prints: ['inverter: reference 1, none 0'],
  },
  { title: 'the guide to writing tasks', ...guide('docs/tasks.md') },
  {
    title: 'the guide to environments',
    ...guide('docs/environments.md'),
  },
  { title: 'the guide to RL over HTTP', ...guide('docs/rl.md', 'Over HTTP') },
  {
    title: 'Rollouts by hand, with the CLI and without',
    script: `ssh() { command ssh -F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null "\${@/.rollyard@/.$NAMESPACE@}" <<<'echo in $PWD'; }
      ${sh('docs/agents.md', 'By hand')}`,
    prints: ['Graded (Submitted), reward 1', 'in /workspace'],
  },
  {
    title: 'a built-in office Task, and a small one',
    files: {
      ...OFFICE_FILES,
      'reorder/visible/reference_files/stock.csv': 'Item,Stock\nNuts,3\nBolts,40\nPins,9\n',
    },
    script: `${blocksIn('docs/office.md', 'sh')[0]}rollyard sync reorder; rollyard validate reorder --no-judge --runs 1`,
    prints: ['Graded (Submitted), reward 1', 'reorder: reference 1, none 0'],
  },
  {
    title: 'browser Tasks, live and as replays',
    files: { 'plumber/task.yaml': blocksIn('docs/browser.md', 'yaml')[0]! },
    script: `${UNTIL_ADDRESS}${sh('docs/browser.md')}rollyard cancel $name
      kubectl apply -f examples/kubectl/todo-rollout.yaml
      rollyard sync plumber
      rollyard run plumber --name mine
      ${reference('watch')}
      kubectl wait --for=jsonpath='{.status.reward}'=1 ryro/call-the-bank --timeout=2m`,
    prints: [/watch: http:\S+\nconnect: cdp http:/, /mine: Graded \(Submitted\), reward 1[^]*watch: http:/],
  },
  {
    title: "the Verilog grader's options",
    files: {
      'flop/task.yaml': `environment: verilog\nprompt: A DFF.\n${blocksIn('docs/verilog.md', 'yaml')[0]}`,
    },
    script:
      'cp -r "$CHECKOUT"/tasks/simple-dff/{hidden,solution} flop; rollyard sync flop; rollyard run flop',
    prints: ['Graded (Submitted), reward 1'],
  },
  {
    title: 'VerilogEval, with a problem of our own as its 035',
    script: `mkdir -p verilog-eval/dataset_spec-to-rtl
      for file in "$CHECKOUT"/test/fixtures/verilog-eval/dataset_spec-to-rtl/*; do
        cp "$file" verilog-eval/dataset_spec-to-rtl/Prob035\${file##*Prob900}
      done
      ${reference('import verilog-eval')}${sh('docs/verilog.md')}`,
    prints: ['verilog-eval-035: reference 1, none 0'],
  },
  {
    title: "a check script's options and verdict, and a wrong answer's settings",
    files: {
      'half/task.yaml': `environment: workspace\nprompt: Add up.\n${blocksIn('docs/script.md', 'yaml')[0]}${blocksIn('docs/tasks.md', 'yaml')[0]}`,
      'half/hidden/verdict.json': blocksIn('docs/script.md', 'json')[0]!,
      'half/hidden/check.py': `import os, shutil
print(open(os.environ['ROLLYARD_SUBMISSION'] + '/durations.py').read(), open(os.environ['ROLLYARD_ANSWER']).read())
shutil.copyfile('verdict.json', os.environ['ROLLYARD_VERDICT'])`,
      'half/wrong/half-done/write.py': "open('durations.py', 'w').write('Written, and answered')",
    },
    script: `rollyard sync half
      ${create('Rollout', 'half', { task: 'half', agent: { wrong: { name: 'half-done' } } })}
      kubectl wait --for=condition=Finished ryro/half --timeout=2m
      kubectl get ryro/half; rollyard logs half`,
    prints: [/half +half +Graded +0.5/, 'Written, and answered 41'],
  },
  {
    title: 'serving HUD, to a stand-in for its CLI that says hello',
    script: `hud() {
        grep '"id": "simple-dff"' $2
        local address=\${6#tcp://}
        until exec 3<>/dev/tcp/\${address/://}; do kill -0 $!; sleep 0.2; done
        echo '{"jsonrpc": "2.0", "id": 1, "method": "hello"}' >&3
        head -n 1 <&3
      }
      ${sh('docs/hud.md')}`,
    prints: ['"env":{"name":"verilog"'],
  },
  {
    title: 'a token for the dashboard',
    script: `kubectl() { command kubectl "\${@/ACCOUNT/default}"; }\n${sh('docs/evals.md', 'The dashboard')}`,
    prints: [/^ey[\w-]+\.[\w-]+\./],
  },
  {
    title: "the CLI reference's examples for a Rollout and an Eval",
    files: { 'dff.sv': '' },
    script: `${UNTIL_ADDRESS}${reference('start', 'ssh', 'connect', 'submit', 'logs')}
      # Held back, or it could be over before it is suspended.
      ${create('Eval', 'haiku', { tasks: ['simple-dff'], agent: { none: {} }, suspend: true })}
      rollyard eval simple-dff --agent none --name sonnet --detach
      ${reference('suspend', 'resume', 'attach')}rollyard attach sonnet
      ${reference('results', 'export')}
      kubectl delete ryro/mine; ${create('Rollout', 'mine', { task: 'simple-dff' })}
      ${reference('cancel')}`,
    prints: ['connect: ssh ', 'mine: Graded (Submitted), reward 0', 'Wrote 1 attempt of 1 to ./haiku'],
  },
  {
    title: "the CLI reference's examples that need neither",
    script: UNTIL_ADDRESS + reference('init', 'sync', 'ui', 'hud', 'version'),
    prints: ['task/my-task created', 'ui: http://', 'ui: {', 'hud: tcp://127.0.0.1:8765'],
  },
];
