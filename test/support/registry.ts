import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { CTR } from '../../hack/cluster/provider.ts';
import { loadedImages } from '../../hack/images/build.ts';
import { REGISTRY_SERVER } from '../../hack/lib/paths.ts';
import { run } from '../../hack/lib/run.ts';
import { findInit, inNode } from '../../hack/native/node.ts';
import { native } from '../../hack/native/provider.ts';
import { eventually } from './eventually.ts';
import { folderWith } from './folders.ts';

const CREDENTIALS = 'tester:a-test-password';
/** The same, with bcrypt. */
const HTPASSWD = 'tester:$2b$04$rollyardtestregistry0.zC.yTYCxZYPgNoDL1sEvv9iGTqJY76q';

/** A private registry. The host and the node share no network, so each gets a server on its loopback, over one folder. */
export class Registry {
  readonly host: string;
  readonly name: string;
  /** As `docker login` writes it. */
  readonly login: string;
  readonly #folder = folderWith({ htpasswd: HTPASSWD });
  readonly #running = new AbortController();

  private constructor(port: number) {
    this.host = `127.0.0.1:${port}`;
    this.name = `${this.host}/some/team`;
    this.login = join(this.#folder, 'config.json');
    writeFileSync(this.login, JSON.stringify({ auths: { [this.host]: { auth: btoa(CREDENTIALS) } } }));
  }

  static async start() {
    const registry = new Registry(await getPort({ host: '127.0.0.1' }));
    await registry.#serve();
    return registry;
  }

  async #serve() {
    const settings = {
      version: '0.1',
      http: { addr: this.host },
      storage: { filesystem: { rootdirectory: this.#folder } },
      auth: { htpasswd: { realm: 'test', path: join(this.#folder, 'htpasswd') } },
    };
    const file = join(this.#folder, 'settings.yaml');
    writeFileSync(file, JSON.stringify(settings));
    const options = { cancelSignal: this.#running.signal, reject: false, stdio: 'ignore' } as const;
    void execa(REGISTRY_SERVER, ['serve', file], options);
    void execa('nsenter', [`--target=${await findInit()}`, '--net', REGISTRY_SERVER, 'serve', file], options);
    await eventually(() => fetch(`http://${this.host}/`));
  }

  /** As `make push` does, but for bundling, which would disturb other suites. Gives the packaged chart. */
  async push(images: string[]) {
    const env = { DOCKER_CONFIG: this.#folder };
    return (await execa('node', ['hack/push.ts', this.name, ...images], { env })).stdout;
  }

  async stop() {
    this.#running.abort();
    const pulled = [...(await loadedImages(native))].filter((image) => image.startsWith(this.name));
    if (pulled.length > 0) await run(await inNode([...CTR, 'images', 'remove', ...pulled]));
  }
}
