// Bundles each program into dist/, which the images and the npm package ship.
import { globSync } from 'node:fs';
import { cp, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { execa } from 'execa';
import { writeNotices } from './lib/notices.ts';

const SANDBOXES = globSync('graders/*/sandbox/main.ts');

const PROGRAMS = {
  cli: 'operator/cli/main.ts',
  services: 'operator/services/main.ts',
  sidecar: 'graders/sidecar/main.ts',
  ...Object.fromEntries(SANDBOXES.map((entry) => [`${entry.split('/')[1]}-sandbox`, entry])),
};

/** What users import. */
const LIBRARIES = { client: 'operator/client/index.ts', office: 'graders/office/library/index.ts' };

/** What runs in a browser, by its place beside the program that serves it. */
const PAGES = {
  'cli/viewer': 'operator/viewer/page.ts',
  'sidecar/page/main': 'graders/browser/page/main.tsx',
  'sidecar/page/style': 'graders/browser/page/style.css',
};

/** In one flat folder. Its large libraries are chunks of their own, which load when they are needed. */
const DASHBOARD: BuildOptions = {
  entryPoints: ['main.tsx', 'style/style.css', 'index.html', 'icon.svg'].map((file) => `operator/ui/${file}`),
  outdir: 'dist/services/ui',
  entryNames: '[name]',
  splitting: true,
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
};

// It reads its own files at run time, so it is shipped whole.
const PLAYWRIGHT = 'playwright-core';

// Optional native add-ons, each with a JavaScript fallback.
const ADD_ONS = ['cpu-features', '*.node', 'bufferutil', 'utf-8-validate'];

const EXTERNAL = [...ADD_ONS, PLAYWRIGHT];

const MINIFIED = { minifyWhitespace: true, minifySyntax: true };

// Bundled CommonJS libraries still expect `require` and `__dirname`.
const COMMONJS_GLOBALS = {
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  define: { __dirname: 'import.meta.dirname' },
};

/** `import` evaluates every export of a built-in module. For node:http that loads all of undici, at each start. */
const REQUIRED_BUILT_INS: Plugin = {
  name: 'required-built-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: 'built-in' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

/** Kubernetes' client only reads kubeconfigs for us. Its transport and generated models are most of what it loads. */
const KUBECONFIG_ALONE: Plugin = {
  name: 'kubeconfig-alone',
  setup(bundler) {
    bundler.onResolve({ filter: /^(undici|\.\/gen\/index\.js)$/ }, ({ path, importer }) =>
      /client-node.dist.config\.js$/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {};' }));
  },
};

async function bundle([name, entry]: [string, string], options: BuildOptions): Promise<Metafile> {
  const outdir = `dist/${name}`;
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [entry],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node24',
    ...COMMONJS_GLOBALS,
    plugins: [REQUIRED_BUILT_INS, KUBECONFIG_ALONE],
    external: EXTERNAL,
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  await writeFile(`${outdir}/package.json`, '{ "type": "module" }\n');
  return metafile;
}

async function bundlePages(options: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    tsconfig: 'tsconfig.page.json',
    bundle: true,
    format: 'esm',
    platform: 'browser',
    minify: true,
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  return metafile;
}

async function writeTypes(): Promise<void> {
  await rm('dist/types', { recursive: true, force: true });
  await execa('tsc', ['--project', 'tsconfig.client.json'], { preferLocal: true });
}

const [programs, libraries] = await Promise.all([
  Promise.all(Object.entries(PROGRAMS).map((program) => bundle(program, MINIFIED))),
  // Their types refer to zod's, so the package has it anyway.
  Promise.all(
    Object.entries(LIBRARIES).map((library) => bundle(library, { external: [...EXTERNAL, 'zod'] })),
  ),
  writeTypes(),
]);
const pages = await Promise.all([{ entryPoints: PAGES, outdir: 'dist' }, DASHBOARD].map(bundlePages));
await writeNotices([...programs, ...libraries, ...pages]);
await cp('templates', 'dist/cli/templates', { recursive: true });
await cp(`node_modules/${PLAYWRIGHT}`, `dist/services/node_modules/${PLAYWRIGHT}`, { recursive: true });
