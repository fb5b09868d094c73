// Messages that Rollyard's services sign and anyone with the public key can check.
// Both are synchronous: on the path of a claim, a trip to the thread pool costs more than the signature.
import { createDecoder, createSigner, createVerifier } from 'fast-jwt';

const ALGORITHM = 'EdDSA';
const ISSUER = 'rollyard';
/** Long enough for clocks that disagree. Every signed order is harmless to repeat. */
const DEFAULT_LIFETIME_SECONDS = 3600;

export type Sign = (audience: string, claims: object, lifetimeSeconds?: number) => string;

/** Gives the claims, if the token is genuine, current and meant for this audience. */
export type Verify = <T>(audience: string, token: string) => T | undefined;

export function signer(privateKey: string): Sign {
  const sign = createSigner({ key: privateKey, algorithm: ALGORITHM, iss: ISSUER });
  return (aud, claims, lifetimeSeconds = DEFAULT_LIFETIME_SECONDS) =>
    sign({ ...claims, aud, exp: Math.floor(Date.now() / 1000) + lifetimeSeconds });
}

/** Takes any number of keys, one PEM after another. */
export function verifier(publicKeys: string): Verify {
  const verifiers = publicKeys
    .split(/(?=-----BEGIN )/)
    .map((key) => createVerifier({ key, algorithms: [ALGORITHM], allowedIss: ISSUER }));
  return <T>(audience: string, token: string) => {
    const claims = verifiers
      .values()
      .map((verify) => unlessThrown<T & { aud: string }>(() => verify(token)))
      .find(Boolean);
    return claims?.aud === audience ? claims : undefined;
  };
}

const decode = createDecoder();

/** Who a token says it is from, unchecked: enough to choose whom to ask about it. */
export function claimedIssuer(token: string): 'rollyard' | 'other' | 'nobody' {
  const claims = unlessThrown<{ iss?: string }>(() => decode(token));
  if (!claims) return 'nobody';
  return claims.iss === ISSUER ? 'rollyard' : 'other';
}

function unlessThrown<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
