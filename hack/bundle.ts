// Bundles each program into dist/, which the images and the npm package ship.
import { cp, rm, writeFile } from 'node:fs/promises';
import { build, type BuildOptions } from 'esbuild';
import { run } from './lib/run.ts';

const PROGRAMS = {
  cli: 'operator/cli/main.ts',
  services: 'operator/services/main.ts',
  sidecar: 'graders/sidecar/main.ts',
  'verilog-sandbox': 'graders/verilog/sandbox/main.ts',
  'office-sandbox': 'graders/office/sandbox/main.ts',
};

/** What runs in a browser, by its place beside the program that serves it. */
const PAGES = {
  'cli/viewer': 'operator/cli/viewer/page.ts',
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

// Bundled CommonJS libraries still expect `require` and `__dirname`.
const COMMONJS_GLOBALS = {
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  define: { __dirname: 'import.meta.dirname' },
};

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
    ...COMMONJS_GLOBALS,
    external: [...ADD_ONS, PLAYWRIGHT],
    logLevel: 'warning',
  });
  await writeFile(`${outdir}/package.json`, '{ "type": "module" }\n');
}

async function bundlePages(options: BuildOptions): Promise<void> {
  await build({
    tsconfig: 'tsconfig.page.json',
    bundle: true,
    format: 'esm',
    platform: 'browser',
    minify: true,
    logLevel: 'warning',
    ...options,
  });
}

/** What users import. Its libraries stay apart, so that a user's Playwright and its own are one. */
async function bundleClient(): Promise<void> {
  for (const folder of ['dist/client', 'dist/types']) await rm(folder, { recursive: true, force: true });
  await build({
    entryPoints: ['operator/client/index.ts'],
    outdir: 'dist/client',
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node24',
    logLevel: 'warning',
  });
  await run(['node_modules/.bin/tsc', '--project', 'tsconfig.client.json']);
}

await Promise.all([...Object.entries(PROGRAMS).map(bundle), bundleClient()]);
await Promise.all([{ entryPoints: PAGES, outdir: 'dist' }, DASHBOARD].map(bundlePages));
await cp('templates', 'dist/cli/templates', { recursive: true });
await cp(`node_modules/${PLAYWRIGHT}`, `dist/services/node_modules/${PLAYWRIGHT}`, { recursive: true });
