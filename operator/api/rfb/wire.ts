// RFB's numbers and byte layouts: https://github.com/rfbproto/rfbproto. Browsers load this too, so it has no Buffer.

export const VERSION = greetingOf(8);
export const SECURITY = { none: 1, veNCrypt: 19, plain: 256 };
export const SECURITY_RESULT = { ok: 0, failed: 1 };
export const VENCRYPT_VERSION = [0, 2];
/** The ClientInit that leaves other clients connected. */
export const SHARED = 1;
export const ENCODING = { raw: 0, zrle: 16, extendedMouseButtons: -316 };
export const SERVER_MESSAGE = { update: 0, bell: 2, cutText: 3 };
export const CLIENT_MESSAGE = {
  setPixelFormat: 0,
  setEncodings: 2,
  requestUpdate: 3,
  key: 4,
  pointer: 5,
  cutText: 6,
  continuousUpdates: 150,
  fence: 248,
  power: 250,
  setDesktopSize: 251,
  qemu: 255,
};
export const BUTTON = { left: 1, right: 4, wheelUp: 8, wheelDown: 16 };

/** The rectangles of one update may overlap, as when the server draws the cursor over what it has sent. */
export const MAX_SCREENS_PER_UPDATE = 2;

export const BYTES_PER_PIXEL = 4;
/** Red, green, blue and a spare byte, in that order: what noVNC asks for, so it can play a replay. */
export const PIXEL_FORMAT = [32, 24, 0, 1, ...u16(255), ...u16(255), ...u16(255), 0, 8, 16, 0, 0, 0];

export interface Size {
  width: number;
  height: number;
}

export interface Area extends Size {
  x: number;
  y: number;
}

export function u16(value: number): number[] {
  return [(value >>> 8) & 0xff, value & 0xff];
}

export function u32(value: number): number[] {
  return [...u16(value >>> 16), ...u16(value)];
}

export function utf8(text: string): number[] {
  return [...new TextEncoder().encode(text)];
}

export function withLength(text: string): number[] {
  const bytes = utf8(text);
  return [...u32(bytes.length), ...bytes];
}

export function areaBytes({ x, y, width, height }: Area): number[] {
  return [x, y, width, height].flatMap(u16);
}

export function setEncodings(encodings: number[]): number[] {
  return [CLIENT_MESSAGE.setEncodings, 0, ...u16(encodings.length), ...encodings.flatMap(u32)];
}

/** All that a server without a login says before its first update. */
export function serverOpening({ width, height }: Size): number[] {
  const handshake = [...utf8(VERSION), 1, SECURITY.none, ...u32(SECURITY_RESULT.ok)];
  return [...handshake, ...u16(width), ...u16(height), ...PIXEL_FORMAT, ...withLength('')];
}

/** The 8 of "RFB 003.008". A version that was never published counts as 3.3 (RFC 6143, 7.1.1). */
export function minorVersionOf(greeting: string): 3 | 7 | 8 {
  if (!/^RFB \d{3}\.\d{3}\n$/.test(greeting)) throw new Error('Expected RFB and its version.');
  return greeting === VERSION ? 8 : greeting === greetingOf(7) ? 7 : 3;
}

export function greetingOf(minor: number): string {
  return `RFB 003.00${minor}\n`;
}
