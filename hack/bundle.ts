// Bundles each program into dist/, which the images and the npm package ship.
import { rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const PROGRAMS = {
  cli: 'operator/cli/main.ts',
  services: 'operator/services/main.ts',
  sidecar: 'graders/sidecar/main.ts',
  sandbox: 'graders/sandbox/main.ts',
};

// Bundled CommonJS libraries still expect these two.
const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __dirname = import.meta.dirname;`;

async function bundle([name, entry]: [string, string]): Promise<void> {
  const outdir = `dist/${name}`;
  await rm(outdir, { recursive: true, force: true });
  await build({
    entryPoints: [entry],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node24',
    minifyWhitespace: true,
    minifySyntax: true,
    banner: { js: COMMONJS_GLOBALS },
    // Optional native add-ons, each with a JavaScript fallback.
    external: ['cpu-features', '*.node', 'bufferutil', 'utf-8-validate'],
    logLevel: 'warning',
  });
  await writeFile(`${outdir}/package.json`, '{ "type": "module" }\n');
}

await Promise.all(Object.entries(PROGRAMS).map(bundle));
