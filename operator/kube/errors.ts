// What an error from the API server means for whoever wrote.
import { hasStatus } from '../api/http.ts';

/** Validation, admission or a quota turned the object down. The same request would fare no better at once. */
export function isRefusal(error: unknown): boolean {
  return hasStatus(error, 400, 403, 422);
}

/** The object has changed or gone since it was read, so fresher data is on its way. */
export function isOvertaken(error: unknown): boolean {
  return hasStatus(error, 404, 409);
}
