import { pino } from 'pino';
import { httpServer } from '../../operator/gateway/http.ts';

/** The gateway's HTTP server, with only the parts that a test gives it. */
export function gatewayWith(parts: any) {
  return httpServer(
    {
      rollouts: { onChange() {} },
      ...parts,
      pods: { isAgentPod: () => false, isInRollout: () => false, ...parts.pods },
    } as any,
    pino({}, { write() {} }),
  );
}
