import type { KubeObject, Resource } from '../../operator/api/meta.ts';

export const ECHOES: Resource<KubeObject & { status?: object }> = {
  apiVersion: 'bench.rollyard.dev/v1',
  plural: 'echoes',
};
