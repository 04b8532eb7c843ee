// The ways in which a request to an API server fails.
import { Failure } from '../../base/errors.ts';
import { fieldAt, isObject, parseJson, textAt } from '../../base/json.ts';

/** The fields of the Status object that comes with an error. Other bodies give only a message. */
export interface StatusBody {
  message: string;
  /** Such as `NotFound` or `AlreadyExists`. */
  reason?: string;
  /** What the error is about. For Forbidden and NotFound, `kind` holds the resource's plural. */
  details?: { group: string; kind?: string; name?: string };
}

/** Nothing says which server to ask. */
export class NoServer extends Failure {}

/** The server answered with an error status. */
export class ApiError extends Failure {
  readonly status: number;
  readonly body: StatusBody;

  constructor(status: number, message: string, hint?: string, body: StatusBody = { message }) {
    super(message, { hint });
    this.status = status;
    this.body = body;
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
export const isForbiddenOrNotFound = (error: unknown) => isForbidden(error) || isNotFound(error);

/** Whether the same request might succeed a moment later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429 || error.status >= 500;
  return error instanceof Unreachable;
}

function readStatusBody(text: string): StatusBody {
  const body = parseJson(text);
  const details = fieldAt(body, 'details');
  return {
    message: textAt(body, 'message') ?? (text.trim().slice(0, 200) || 'no reason given'),
    reason: textAt(body, 'reason'),
    details: isObject(details)
      ? {
          group: textAt(details, 'group') ?? '',
          kind: textAt(details, 'kind'),
          name: textAt(details, 'name'),
        }
      : undefined,
  };
}

export function apiError(
  { status, text }: { status: number; text: string },
  action: string,
): ApiError {
  const body = readStatusBody(text);
  if (status === 401) {
    const message = `the server did not accept your credentials (${body.message})`;
    return new ApiError(status, message, 'log in again, or check the user of this context', body);
  }
  const message =
    status === 403
      ? `forbidden to ${action}: ${body.message}`
      : `cannot ${action}: ${body.message} (HTTP ${status})`;
  return new ApiError(status, message, undefined, body);
}
