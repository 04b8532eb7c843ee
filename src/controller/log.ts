// A controller's log, as text or JSON.
import type { Clock } from '../base/clock.ts';

export type Level = 'info' | 'warning' | 'error';
export type LogFields = Record<string, string | number | boolean | undefined>;
export type Log = (level: Level, message: string, fields?: LogFields) => void;

/** One line an entry, as JSON or as `time level message key=value`. */
export function createLog(
  format: 'text' | 'json',
  clock: Clock,
  write: (line: string) => void,
): Log {
  return (level, message, fields = {}) => {
    const time = new Date(clock.now()).toISOString();
    if (format === 'json') return write(`${JSON.stringify({ time, level, message, ...fields })}\n`);
    const pairs = Object.entries(fields).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${JSON.stringify(value)}`,
    );
    return write(`${[time, level, message.replace(/\s+/g, ' '), ...pairs].join(' ')}\n`);
  };
}
