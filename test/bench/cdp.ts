/** Attaches to a browser's page, and gives a function that sends it one command. */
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
