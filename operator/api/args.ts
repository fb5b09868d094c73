export type Args = Record<string, string | number | boolean>;
