// Messages that Rollyard's services sign and anyone with the public key can check.
import {
  decodeJwt,
  importPKCS8,
  importSPKI,
  jwtVerify,
  SignJWT,
  type CryptoKey,
  type JWTPayload,
} from 'jose';

const ALGORITHM = 'Ed25519';
const ISSUER = 'rollyard';
/** Long enough for clocks that disagree. Every signed order is harmless to repeat. */
const DEFAULT_LIFETIME_SECONDS = 3600;

export type Key = CryptoKey;

export function readPrivateKey(pem: string): Promise<Key> {
  return importPKCS8(pem, ALGORITHM);
}

export function readPublicKey(pem: string): Promise<Key> {
  return importSPKI(pem, ALGORITHM);
}

export function sign(
  key: Key,
  audience: string,
  claims: object,
  lifetimeSeconds = DEFAULT_LIFETIME_SECONDS,
): Promise<string> {
  return new SignJWT(claims as JWTPayload)
    .setProtectedHeader({ alg: ALGORITHM })
    .setIssuer(ISSUER)
    .setAudience(audience)
    .setExpirationTime(`${lifetimeSeconds}s`)
    .sign(key);
}

/** The claims, if the token is genuine, current and meant for this audience. */
export async function verify<T>(key: Key, audience: string, token: string): Promise<T | undefined> {
  const options = { algorithms: [ALGORITHM], issuer: ISSUER, audience };
  const verified = await jwtVerify<T>(token, key, options).catch(() => undefined);
  return verified?.payload;
}

/** Who a token says it is from, unchecked: enough to choose whom to ask about it. */
export function claimedIssuer(token: string): 'rollyard' | 'other' | 'nobody' {
  try {
    return decodeJwt(token).iss === ISSUER ? 'rollyard' : 'other';
  } catch {
    return 'nobody';
  }
}
