import { Failure } from '../../base/errors.ts';
import { parseJson, textAt } from '../../base/json.ts';

/** The server answered with an error status. */
export class ApiError extends Failure {
  readonly status: number;

  constructor(status: number, message: string, hint?: string) {
    super(message, { hint });
    this.status = status;
  }
}

/** No answer arrived. A write may or may not have been carried out. */
export class Unreachable extends Failure {}

const hasStatus = (status: number) => (error: unknown) =>
  error instanceof ApiError && error.status === status;

export const isForbidden = hasStatus(403);
export const isNotFound = hasStatus(404);
export const isConflict = hasStatus(409);
export const isExpired = hasStatus(410);

/** Forbidden or not served: asking again is no use until someone changes the server. */
export const isRefusal = (error: unknown) => isForbidden(error) || isNotFound(error);

/** Whether the same request might succeed a moment later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof Unreachable;
}

export function apiError(
  { status, text }: { status: number; text: string },
  action: string,
): ApiError {
  const message =
    textAt(parseJson(text), 'message') ?? (text.trim().slice(0, 200) || 'no reason given');
  if (status === 401) {
    const hint = 'log in again, or check the user of this context';
    return new ApiError(status, `the server did not accept your credentials (${message})`, hint);
  }
  if (status === 403) return new ApiError(status, `forbidden to ${action}: ${message}`);
  return new ApiError(status, `cannot ${action}: ${message} (HTTP ${status})`);
}
