// Kubernetes quantities, in exact arithmetic. The client library's parser cannot read `1.5Gi`.
import { Failure } from '../base/errors.ts';

export type QuantityFormat = 'decimal' | 'binary' | 'exponent';

export interface Quantity {
  readonly nanos: bigint;
  readonly format: QuantityFormat;
}

/** A quantity as it was written: `digits` × 10^`scale` × 1024^`binaryPower`. */
interface WrittenQuantity {
  negative: boolean;
  whole: string;
  digits: string;
  scale: number;
  binaryPower: number;
  format: QuantityFormat;
}

export const NANOS_PER_UNIT = 1_000_000_000n;
export const NANOS_PER_MILLI = 1_000_000n;

const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const QUANTITY = /^([-+]?)(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$/;
const MAX_BINARY_NANOS = (2n ** 63n - 1n) * NANOS_PER_UNIT;

function parseWritten(text: string): WrittenQuantity {
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) {
    throw new Failure(`${JSON.stringify(text)} is not a quantity, such as 500m, 2 or 1.5Gi`);
  }
  const [, sign, integer = '', fraction = '', suffix = ''] = match;
  const whole = integer.replace(/^0+/, '') || '0';
  const negative = sign === '-';
  const digits = whole + fraction;
  if (suffix.endsWith('i')) {
    const binaryPower = BINARY_SUFFIXES.indexOf(suffix);
    return { negative, whole, digits, scale: -fraction.length, binaryPower, format: 'binary' };
  }
  const format = suffix.length > 1 ? 'exponent' : 'decimal';
  const power =
    format === 'exponent' ? Number(suffix.slice(1)) : DECIMAL_SUFFIXES.indexOf(suffix) * 3 - 9;
  return { negative, whole, digits, scale: power - fraction.length, binaryPower: 0, format };
}

/** Divides, rounding away from zero as Kubernetes does. */
export function divideUp(amount: bigint, unit: bigint): bigint {
  return amount < 0n ? -divideUp(-amount, unit) : (amount + unit - 1n) / unit;
}

// A fleet repeats the same few quantities many thousands of times.
const MAX_CACHED = 10_000;
const cache = new Map<string, Quantity>();

export function parseQuantity(text: string): Quantity {
  const known = cache.get(text);
  if (known) return known;
  if (cache.size === MAX_CACHED) cache.clear();
  const quantity = parseUncached(text);
  cache.set(text, quantity);
  return quantity;
}

function parseUncached(text: string): Quantity {
  const { negative, digits, scale, binaryPower, format } = parseWritten(text);
  const mantissa = BigInt(digits) * 1024n ** BigInt(binaryPower);
  const shift = BigInt(scale + 9);
  const size = shift >= 0n ? mantissa * 10n ** shift : divideUp(mantissa, 10n ** -shift);
  const capped = format === 'binary' && size > MAX_BINARY_NANOS ? MAX_BINARY_NANOS : size;
  const isBelowOne = format === 'binary' && size > 0n && size < NANOS_PER_UNIT;
  return { nanos: negative ? -capped : capped, format: isBelowOne ? 'decimal' : format };
}

/** The shortest spelling in the quantity's own format that needs no fraction. */
export function formatQuantity({ nanos, format }: Quantity): string {
  if (nanos === 0n) return '0';
  const units = nanos / NANOS_PER_UNIT;
  if (format === 'binary' && nanos % NANOS_PER_UNIT === 0n && (units >= 1024n || units <= -1024n)) {
    const { rest, times } = factorOut(units, 1024n, BINARY_SUFFIXES.length - 1);
    return `${rest}${BINARY_SUFFIXES[times]}`;
  }
  if (format === 'exponent') {
    const { rest, times } = factorOut(nanos, 1000n, Infinity);
    return times === 3 ? String(rest) : `${rest}e${times * 3 - 9}`;
  }
  const { rest, times } = factorOut(nanos, 1000n, DECIMAL_SUFFIXES.length - 1);
  return `${rest}${DECIMAL_SUFFIXES[times]}`;
}

function factorOut(amount: bigint, base: bigint, most: number): { rest: bigint; times: number } {
  let rest = amount;
  let times = 0;
  while (times < most && rest % base === 0n) {
    rest /= base;
    times += 1;
  }
  return { rest, times };
}

/** Kubernetes stores a short quantity as its digits and scale, and any other as nano-units. */
function isStoredAsDigits({ whole, digits, scale, binaryPower, format }: WrittenQuantity): boolean {
  if (format !== 'binary') return digits.length <= 18 && scale >= -9;
  return digits === whole && whole.length <= 14 - 3 * binaryPower;
}

/** The text that Kubernetes writes back after reading `text`. Some spellings survive unchanged. */
export function canonicalQuantity(text: string): string {
  const written = parseWritten(text);
  const { digits, scale, format } = written;
  const looksCanonical =
    format === 'binary' ? BigInt(digits) % 8n !== 0n : scale % 3 === 0 && !/^0|000$/.test(digits);
  return looksCanonical && isStoredAsDigits(written) ? text : formatQuantity(parseQuantity(text));
}

/** The float that Kubernetes computes, rounding errors included: 700m is 0.7000000000000001. */
export function approximateQuantity(text: string): number {
  const written = parseWritten(text);
  const { nanos } = parseQuantity(text);
  if (nanos === MAX_BINARY_NANOS) return Number(nanos / NANOS_PER_UNIT);
  if (!isStoredAsDigits(written)) return Number(nanos) * 1e-9;
  const { negative, digits, scale, binaryPower } = written;
  const size = Number(digits) * 1024 ** binaryPower * Number(`1e${scale}`);
  return negative ? -size : size;
}

export function isQuantity(text: string): boolean {
  return text !== '' && QUANTITY.test(text);
}
