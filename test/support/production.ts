// A release as an operator would run it: two of each service, and SeaweedFS for a store.
import { execa } from 'execa';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from './eventually.ts';
import { Release } from './release.ts';
import { kube } from './site.ts';

export const S3_CREDENTIALS = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test-secret' };
export const BUCKET = 'results';

const SERVER =
  'weed server -dir=/tmp -ip=127.0.0.1 -ip.bind=0.0.0.0 -master.volumeSizeLimitMB=64 -volume.max=32 -master.raftHashicorp -master.telemetry=false -s3';
/** Requests, and not limits: the node's memory is then no bound on how many pods run. */
const small = (limit: string) => ({ requests: { cpu: '10m', memory: '64Mi' }, limits: { memory: limit } });

export class Production extends Release {
  readonly values = {
    controller: { replicas: 2, resources: small('1Gi') },
    gateway: { replicas: 2, resources: small('1Gi') },
    runner: { replicas: 2, resources: small('1Gi') },
    store: { s3: { bucket: BUCKET, prefix: 'lab/', endpoint: 'http://s3:8333', secretName: 's3' } },
    environments: {
      verilog: { resources: { env: small('1Gi'), sandbox: small('384Mi') }, warmPool: { min: 0, max: 2 } },
    },
  };

  /** Makes the namespace, with the store in it. */
  async prepare() {
    const { stdout: image } = await execa('node', ['hack/images.ts', 'seaweedfs']);
    await this.createNamespace();
    await this.kubectl([
      'create',
      'secret',
      'generic',
      's3',
      ...Object.entries(S3_CREDENTIALS).map((pair) => `--from-literal=${pair.join('=')}`),
    ]);
    const container = {
      name: 's3',
      image,
      command: SERVER.split(' '),
      envFrom: [{ secretRef: { name: 's3' } }],
    };
    await kube.create(PODS, this.namespace, {
      metadata: { name: 's3', labels: { app: 's3' } },
      // It would read the Service's S3_PORT as a setting of its own.
      spec: { enableServiceLinks: false, terminationGracePeriodSeconds: 0, containers: [container] },
    });
    await this.kubectl(['expose', 'pod', 's3', '--port=8333']);
  }

  async makeBucket() {
    const inStore = (script: string) => this.kubectl(['exec', 's3', '--', 'bash', '-c', script]);
    await eventually(() => inStore(': </dev/tcp/127.0.0.1/8333'));
    await inStore(`echo 's3.bucket.create -name ${BUCKET}' | weed shell -master=127.0.0.1:9333`);
  }

  /** A Service without a pod refuses every connection. */
  routeToStore(isOpen: boolean) {
    return this.kubectl(['label', '--overwrite', 'pod/s3', `app=${isOpen ? 's3' : 'away'}`]);
  }

  override install(changes: any = {}) {
    return super.install({
      ...this.values,
      ...changes,
      gateway: { ...this.values.gateway, ...changes.gateway },
    });
  }
}
