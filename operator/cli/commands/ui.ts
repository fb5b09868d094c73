import { DASHBOARD_PATH } from '../../api/gateway.ts';
import { throughApiServer } from '../../client/route.ts';
import { browse, type BrowseFlags } from '../browse.ts';
import { serveProxy } from '../proxy.ts';
import type { Session } from '../session.ts';

/** Serves until it is interrupted. */
export async function ui(session: Session, flags: BrowseFlags): Promise<void> {
  const route = throughApiServer(session.kube, session.namespace);
  // A lack of rights is better said here than in the browser.
  await route();
  const { url: api, token } = await serveProxy(route, flags.port ?? 0);
  const dashboard = {
    url: `${api}${DASHBOARD_PATH}#token=${token}`,
    api,
    token,
    namespace: session.namespace,
  };
  await browse(dashboard, flags);
}
