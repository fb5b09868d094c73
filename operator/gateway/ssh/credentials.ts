import ssh2, { type AuthContext } from 'ssh2';
import type { Rollout } from '../../api/rollout.ts';
import { isTokenOf } from '../access.ts';

/** `offered`: the client asks whether a key would do, and has yet to prove that it holds it. */
export function proofIn(attempt: AuthContext, rollout: Rollout): 'proven' | 'offered' | 'wrong' {
  if (attempt.method === 'password') return isTokenOf(rollout, attempt.password) ? 'proven' : 'wrong';
  if (attempt.method !== 'publickey') return 'wrong';

  const key = ssh2.utils.parseKey(rollout.spec.access?.sshPublicKey ?? '');
  if (key instanceof Error || !key.getPublicSSH().equals(attempt.key.data)) return 'wrong';
  if (!attempt.signature || !attempt.blob) return 'offered';
  // Whatever its type says, this returns an Error for a malformed signature.
  const verified: unknown = key.verify(attempt.blob, attempt.signature, attempt.hashAlgo);
  return verified === true ? 'proven' : 'wrong';
}
