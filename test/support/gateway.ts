import { pino } from 'pino';
import { httpServer } from '../../operator/gateway/http.ts';

/** The gateway's HTTP server, with only the parts that a test gives it. */
export function gatewayWith(parts: object) {
  return httpServer({ rollouts: { onChange() {} }, ...parts } as any, pino({ enabled: false }));
}
