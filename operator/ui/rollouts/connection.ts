/** What a live view of a Rollout is given. */
export interface Connection {
  /** Of a WebSocket. */
  path: string;
  /** The reason is empty if the other end gave none. */
  onClose: (reason: string) => void;
}
