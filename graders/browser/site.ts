import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FIRST_VIEW_ID, type View } from './protocol.ts';

export interface Resource {
  type: string;
  body: string | Buffer;
}

/** Everything that a browser can fetch, by path. */
export type Site = (path: string) => Resource | undefined;

export async function loadSite(pageFolder: string, view: () => View): Promise<Site> {
  const assets = new Map<string, Resource>([
    ['/main.js', { type: 'text/javascript', body: await readFile(join(pageFolder, 'main.js')) }],
    ['/style.css', { type: 'text/css', body: await readFile(join(pageFolder, 'style.css')) }],
  ]);
  return (path) => (path === '/' ? { type: 'text/html', body: html(view()) } : assets.get(path));
}

function html(view: View): string {
  // Without a "<", no title can end the element that holds it.
  const json = JSON.stringify(view).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en" translate="no">
<head>
<meta name="viewport" content="width=device-width">
<title>Rollyard</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/style.css">
<script type="application/json" id="${FIRST_VIEW_ID}">${json}</script>
<script type="module" src="/main.js"></script>
</head>
<body></body>
</html>
`;
}
