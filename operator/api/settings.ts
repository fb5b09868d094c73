import * as z from 'zod';

/** What the chart tells every service, as JSON in `ROLLYARD_SETTINGS`. */
export const settingsSchema = z.object({
  /** Where the services run. */
  namespace: z.string(),
  /** The prefix of the names of the chart's objects. */
  name: z.string(),
  /** The labels that the services' pods share. */
  labels: z.record(z.string(), z.string()),
  /** Where rollouts run. */
  namespaces: z.array(z.string()),
  graderImage: z.string(),
  /** Names of the Secrets that the chart's images need. */
  pullSecrets: z.array(z.string()).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export function gatewayService({ name, namespace }: Settings): {
  name: string;
  namespace: string;
  host: string;
} {
  return { name: `${name}-gateway`, namespace, host: `${name}-gateway.${namespace}.svc` };
}

export function gatewaySlices(settings: Settings): { namespace: string; labelSelector: string }[] {
  const { name, namespace } = gatewayService(settings);
  return [{ namespace, labelSelector: `kubernetes.io/service-name=${name}` }];
}

export function inEachNamespace({ namespaces }: Settings, labelSelector?: string): { namespace: string }[] {
  return namespaces.map((namespace) => ({ namespace, ...(labelSelector && { labelSelector }) }));
}
