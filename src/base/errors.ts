// The kinds of error that are expected, and helpers for reading any thrown value.
/** A line of a user's file. */
export interface Location {
  file: string;
  line?: number;
  /** The text of that line, shown under the message. */
  text?: string;
}

export interface FailureDetails {
  hint?: string;
  location?: Location;
  cause?: unknown;
}

export type Warn = (message: string) => void;

/** Something that a user can cause or fix. Any other thrown value is a bug. */
export class Failure extends Error {
  readonly hint?: string;
  readonly location?: Location;

  constructor(message: string, details: FailureDetails = {}) {
    super(message, { cause: details.cause });
    this.hint = details.hint;
    this.location = details.location;
  }
}

/** The command line itself is wrong. */
export class UsageError extends Failure {}

/** The user pressed Ctrl-C, or the process was asked to stop. */
export class Interrupted extends Error {}

export function describeLocation({ file, line }: Location): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  // An error from another V8 context is no instance of our Error.
  const isCoded = typeof error === 'object' && error !== null && 'code' in error;
  return isCoded ? String(error.code) : undefined;
}

/** Turns an expected failure into a value, so that work on other objects can go on. */
export async function catchFailure<T>(work: Promise<T>): Promise<T | Failure> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

export function describeFailure({ location, message }: Pick<Failure, 'location' | 'message'>) {
  return location ? `${describeLocation(location)}: ${message}` : message;
}
