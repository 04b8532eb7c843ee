import { Failure } from '../../errors.ts';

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

/** Whether the same request might succeed a moment later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof Unreachable;
}
