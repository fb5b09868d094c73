// The page imports these too, so this file depends on nothing.

export const MAX_ITEMS = 100;
export const MAX_TITLE_LENGTH = 200;
export const MAX_DESCRIPTION_LENGTH = 500;

export const MAX_CONNECTIONS = 16;
/** Holds the longest item, even if JSON escapes its every character. */
export const MAX_MESSAGE_BYTES = 8 * 1024;
export const MAX_EVENT_BYTES = 2 * 1024 * 1024;
