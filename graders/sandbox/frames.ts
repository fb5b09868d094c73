// A frame is a 32-bit length followed by that many bytes.
const HEADER_BYTES = 4;

export function encodeFrame(body: Buffer | string): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(Buffer.byteLength(body));
  return Buffer.concat([header, Buffer.from(body)]);
}

/** Yields each body. Throws as soon as one announces too many bytes. */
export async function* decodeFrames(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<Buffer, void> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let bodyBytes: number | undefined;

  const take = (count: number): Buffer => {
    const joined = Buffer.concat(pending);
    pending = [Buffer.from(joined.subarray(count))];
    pendingBytes -= count;
    return joined.subarray(0, count);
  };

  for await (const chunk of chunks) {
    pending.push(chunk);
    pendingBytes += chunk.length;
    while (pendingBytes >= (bodyBytes ?? HEADER_BYTES)) {
      if (bodyBytes === undefined) {
        bodyBytes = take(HEADER_BYTES).readUInt32BE();
        if (bodyBytes > maxBytes) throw new Error(`a message has ${bodyBytes} bytes, over ${maxBytes}`);
      } else {
        yield take(bodyBytes);
        bodyBytes = undefined;
      }
    }
  }
}
