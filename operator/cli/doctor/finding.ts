export interface Finding {
  level: 'ok' | 'note' | 'fail';
  message: string;
  /** What to do about it. */
  fix?: string;
}

export const ok = (message: string): Finding => ({ level: 'ok', message });
export const note = (message: string, fix: string): Finding => ({ level: 'note', message, fix });
export const fail = (message: string, fix: string): Finding => ({ level: 'fail', message, fix });
