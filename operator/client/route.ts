import { GATEWAY_AUDIENCE } from '../api/gateway.ts';
import { hasStatus, HttpError } from '../api/http.ts';
import { pathOf } from '../api/meta.ts';
import type { Kube } from '../kube/client.ts';
import { CONFIG_MAPS, SERVICE_ACCOUNTS, SERVICES } from '../kube/resources.ts';
import type { Route } from './gateway.ts';

/** The chart puts these in each namespace that runs rollouts. */
export const SIGNPOST = 'rollyard';
const ACCOUNTS = { user: 'rollyard-client', viewer: 'rollyard-observer' };
const TOKEN_SECONDS = 600;

export async function gatewayServiceFor(
  kube: Kube,
  namespace: string,
): Promise<{ namespace: string; name: string }> {
  const { gatewayNamespace, gatewayService } =
    (await kube.get(CONFIG_MAPS, { namespace, name: SIGNPOST }))?.data ?? {};
  if (gatewayNamespace && gatewayService) return { namespace: gatewayNamespace, name: gatewayService };
  throw new HttpError(
    404,
    `Rollyard does not serve namespace "${namespace}". Choose another with -n, or add it to the chart's \`namespaces\`.`,
  );
}

/**
 * Reaches the gateway through the API server's proxy, so that a kubeconfig is all that a user needs.
 * A client certificate cannot be shown to a third party. Instead the user proves their rights by
 * getting a token for an account that has no more than they do.
 */
export function throughApiServer(kube: Kube, namespace: string): Route {
  let pass: Promise<{ path: string; token: string }> | undefined;
  let renewAtMs = 0;

  function tokenFor(name: string): Promise<{ status: { token: string } }> {
    return kube.request(
      { method: 'POST', path: `${pathOf(SERVICE_ACCOUNTS, { namespace, name })}/token` },
      { spec: { audiences: [GATEWAY_AUDIENCE], expirationSeconds: TOKEN_SECONDS } },
    );
  }

  async function getPass(): Promise<{ path: string; token: string }> {
    const service = await gatewayServiceFor(kube, namespace);
    const { status } = await tokenFor(ACCOUNTS.user).catch((error: unknown) => {
      if (hasStatus(error, 403)) return tokenFor(ACCOUNTS.viewer);
      throw error;
    });
    renewAtMs = Date.now() + (TOKEN_SECONDS / 2) * 1000;
    return { path: `${pathOf(SERVICES, service)}:http/proxy`, token: status.token };
  }

  return async () => {
    if (!pass || Date.now() >= renewAtMs) {
      renewAtMs = Infinity;
      pass = getPass();
      pass.catch(() => (renewAtMs = 0));
    }
    const [{ url, options }, { path, token }] = await Promise.all([kube.destination(), pass]);
    return { url: url + path, options, token };
  };
}
