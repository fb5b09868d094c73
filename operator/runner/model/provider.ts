import { AGENT_SECRET_PREFIX, type ModelAgent } from '../../api/agent.ts';
import { hasStatus } from '../../api/http.ts';
import { splitModel } from '../../api/model.ts';
import { Fault } from '../../api/result.ts';
import type { Kube } from '../../kube/client.ts';
import { SECRETS } from '../../kube/resources.ts';
import { KNOWN_PROVIDERS, type Provider } from '../../models/provider.ts';

/** Where a model agent's requests go, and with what key. */
export async function providerFor(agent: ModelAgent, namespace: string, kube: Kube): Promise<Provider> {
  // A provider's key goes to another address only if the Rollout names its Secret too.
  if (agent.baseUrl && !agent.secret) return { baseUrl: agent.baseUrl };
  const { provider } = splitModel(agent.name);
  const name = agent.secret ?? AGENT_SECRET_PREFIX + provider;
  const secret = await kube.get(SECRETS, { namespace, name }).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    throw new Fault(
      'ModelNotConfigured',
      `Add ${name} to the chart's \`runner.secrets\`, so that the runner may read it.`,
    );
  });
  const { data = {} } = secret ?? {};
  const read = (key: string): string =>
    Buffer.from(data[key] ?? '', 'base64')
      .toString()
      .trim();
  const [apiKey, baseUrl] = [read('apiKey'), agent.baseUrl ?? read('baseUrl')];

  const isKnown = KNOWN_PROVIDERS.includes(provider);
  if (apiKey ? isKnown || baseUrl : read('baseUrl')) return { apiKey, baseUrl };
  const keys = `--from-literal=apiKey=KEY${isKnown || baseUrl ? '' : ' --from-literal=baseUrl=URL'}`;
  throw new Fault(
    'ModelNotConfigured',
    `${agent.name} needs this Secret: kubectl create secret generic ${name} -n ${namespace} ${keys}`,
  );
}
