// node hack/node-exec.ts COMMAND...: runs a command in the local cluster's node.
import { requireProvider } from './cluster/choose.ts';
import { main } from './lib/main.ts';
import { runAttached } from './lib/run.ts';

await main(async () => {
  const command = process.argv.slice(2);
  if (command.length === 0) throw new Error('Usage: node hack/node-exec.ts COMMAND...');
  const provider = await requireProvider();
  process.exitCode = await runAttached(await provider.inNode(command));
});
