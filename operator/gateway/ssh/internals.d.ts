declare module 'ssh2/lib/protocol/utils.js' {
  const utils: {
    /** False if the packet had to be queued behind a key exchange. */
    sendPacket(protocol: object, packet: Buffer): boolean;
  };
  export default utils;
}
