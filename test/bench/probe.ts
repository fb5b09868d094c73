// Runs in a pod, and prints the median time of one kind of request to a browser or its desktop.
import { connect } from 'node:net';
import { connectViewer } from '../support/rfb.ts';
import { attachToPage } from './cdp.ts';

const [kind, address] = process.argv.slice(2);
const url = new URL(address!);

async function overCdp(method: string, params = {}) {
  const { webSocketDebuggerUrl }: any = await (await fetch(url)).json();
  const send = await attachToPage(new WebSocket(webSocketDebuggerUrl));
  return () => send(method, params);
}

async function overRfb(encoding: 'raw' | 'zrle') {
  const login = url.username ? { user: url.username, password: url.searchParams.get('token')! } : undefined;
  const viewer = await connectViewer(
    connect({ host: url.hostname, port: Number(url.port), noDelay: true }),
    login,
    encoding,
  );
  return () => viewer.frame();
}

const KINDS = {
  'cdp-round-trip': { count: 1000, open: () => overCdp('Runtime.evaluate', { expression: '1' }) },
  'cdp-screenshot': { count: 20, open: () => overCdp('Page.captureScreenshot') },
  'rfb-screenshot': { count: 20, open: () => overRfb('zrle') },
  'rfb-raw': { count: 20, open: () => overRfb('raw') },
};

const { count, open } = KINDS[kind!];
const request = await open();
const times: number[] = [];
while (times.length < count) {
  const startedMs = performance.now();
  await request();
  times.push(performance.now() - startedMs);
}
console.log(times.toSorted((a, b) => a - b)[count / 2]);
process.exit(0);
