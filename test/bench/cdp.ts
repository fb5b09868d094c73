/**
 * Attaches to a browser's page, and gives a function that sends it one command. It uses nothing
 * from outside itself, so that its source can also run in a pod.
 */
export async function attachToPage(socket) {
  const waiting = new Map();
  socket.onmessage = ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) throw new Error(error.message);
    waiting.get(id)?.(result);
  };
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));

  const send = (method, params, sessionId?) =>
    new Promise<any>((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      socket.send(JSON.stringify({ id: waiting.size, method, params, sessionId }));
    });
  const { targetId } = (await send('Target.getTargets', {})).targetInfos.find(({ type }) => type === 'page');
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  return (method, params = {}) => send(method, params, sessionId);
}

/** A program that prints the median time of a trivial command, given the URL of a `/json/version`. */
export const roundTripProgram = (url: string) => `
  const { webSocketDebuggerUrl } = await (await fetch(${JSON.stringify(url)})).json();
  const send = await (${String(attachToPage)})(new WebSocket(webSocketDebuggerUrl));
  const times = [];
  while (times.length < 1000) {
    const startedMs = performance.now();
    await send('Runtime.evaluate', { expression: '1' });
    times.push(performance.now() - startedMs);
  }
  console.log(times.sort((a, b) => a - b)[500]);
  process.exit(0);
`;
