// The API floor's stand-in for a controller: it patches the status of each object that it sees, at once.
// It runs in a pod, as near to the API server as the real controller.
import { Kube } from '../../operator/kube/client.ts';
import { watch } from '../../operator/kube/watch.ts';
import { ECHOES } from './echoes.ts';

const kube = Kube.load();
process.on('SIGTERM', () => process.exit(0));
for await (const change of watch(
  kube,
  ECHOES,
  { namespace: kube.defaultNamespace },
  { onError: console.error },
)) {
  if (change.type === 'LISTED') console.log('watching');
  if (change.type === 'ADDED')
    void kube.patch(ECHOES, change.object.metadata, { status: { seen: true } }, 'status');
}
