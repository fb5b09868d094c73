export const KiB = 1024;
export const MiB = 1024 * KiB;

export const MAX_PROMPT_LENGTH = 32 * KiB;
export const MAX_PATH_LENGTH = 1024;
/** In each of a Task's visible, hidden and solution lists. */
export const MAX_TASK_FILES = 1000;
export const MAX_BLOB_BYTES = 256 * MiB;
export const MAX_ANSWER_LENGTH = 32 * KiB;
/** The sidecar keeps the submission in memory, and the hidden files too, unless they are a check script's. */
export const MAX_HIDDEN_BYTES = 16 * MiB;
export const MAX_SCRIPT_HIDDEN_BYTES = 1024 * MiB;
export const MAX_SUBMISSION_BYTES = 8 * MiB;
export const MAX_SUBMISSION_ENTRIES = 1000;
export const MAX_LOG_LENGTH = 256 * KiB;
export const MAX_CONNECTIONS_PER_ROLLOUT = 64;

export function inMiB(bytes: number): string {
  return `${Number((bytes / MiB).toFixed(1))} MiB`;
}
