// Errors in a user's terms, where Node's or Kubernetes' own would puzzle.
import { getSystemErrorMessage } from 'node:util';
import { messageOf } from '../api/errors.ts';
import { hasStatus } from '../api/http.ts';

const UNREACHABLE = /^(ECONN|ENOTFOUND|E(HOST|NET)UNREACH|ETIMEDOUT|EAI_AGAIN|EPROTO)/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** For what went wrong on this machine. */
export function explain(error: unknown): string {
  const { errno, syscall, path, port } = error as NodeJS.ErrnoException & { port?: number };
  if (errno === undefined) return messageOf(error);
  const cause = getSystemErrorMessage(errno);
  if (syscall === 'listen') return `Cannot listen on port ${port}: ${cause}.`;
  return path === undefined ? messageOf(error) : `${path}: ${cause}.`;
}

/** For what went wrong with the API server at this address. Undefined if the error speaks for itself. */
export function explainCluster(error: unknown, url: string): string | undefined {
  const code = String((error as NodeJS.ErrnoException).code);
  const message = messageOf(error).replace(/\.$/, '');
  if (UNREACHABLE.test(code))
    return `Cannot reach Kubernetes at ${url} (${code}). Is the cluster up, and the context the right one?`;
  if (UNTRUSTED.test(code)) return `The kubeconfig does not trust the certificate of ${url}: ${message}.`;
  if (hasStatus(error, 401)) return `${url} did not accept your credentials (${message}). Log in again.`;
  if (hasStatus(error, 403) && /cannot \w+ resource/.test(message))
    return `${message}. Choose another namespace with -n, or ask to be added to the chart's \`users\`.`;
  const [, kind, taken] = /^(eval|rollout)s\.rollyard\.dev "(.+)" already exists/.exec(message) ?? [];
  if (taken)
    return `The name "${taken}" is taken. Choose another --name, or delete ${kind}s.rollyard.dev/${taken} with kubectl.`;
  const [, invalid] = /metadata\.name: Invalid value: (".*?"): a lowercase RFC 1123/.exec(message) ?? [];
  if (invalid)
    return `The name ${invalid} must be lower-case letters and digits, with only "-" or "." between them.`;
  if (hasStatus(error, 503)) return `A service is down: ${message}. \`rollyard doctor\` says more.`;
  return undefined;
}
