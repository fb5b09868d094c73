// The real runner, for a namespace of Rollouts that have no pods: node runner.ts NAMESPACE HOST...
// Their tunnels go to the real Rollouts HOST, and their traces to that namespace's store.
import { pino } from 'pino';
import { Gateway } from '../../operator/client/gateway.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { Runner } from '../../operator/runner/runner.ts';
import { kube, site } from '../support/site.ts';

const [namespace, ...hosts] = process.argv.slice(2);
const route = throughApiServer(kube, site.namespace);

class Borrowing extends Gateway {
  override tunnel({ name }, capability) {
    return super.tunnel(
      { namespace: site.namespace, name: hosts[Number(name.split('-')[1]) % hosts.length]! },
      capability,
    );
  }

  override addToTrace(owner, piece, body) {
    return super.addToTrace({ ...owner, namespace: site.namespace }, piece, body);
  }
}

const gateway = new Borrowing(async () => ({ ...(await route()), token: process.env.TOKEN! }));
await new Runner(kube, gateway, { namespaces: [namespace] } as any, pino({ level: 'warn' })).start();
