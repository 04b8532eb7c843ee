// The cells of a load file, as people and spreadsheets write them. What is ambiguous is refused.
import { Failure } from '../../base/errors.ts';
import { isQuantity } from '../../kube/quantity.ts';

/** Rewrites `1,5`, `1,234,567` and `1 234.5` as plain decimals. Any suffix is kept. */
export function plainNumber(cell: string, delimiter: string): string {
  const [, digits = '', suffix = ''] =
    /^\+?([\d.,]*)(.*)$/.exec(cell.replace(/[\s'\u2019]/g, '')) ?? [];
  const isAmbiguous =
    /^[1-9]\d{0,2},\d{3}$/.test(digits) ||
    (delimiter === ';' && /^[1-9]\d{0,2}\.\d{3}$/.test(digits));
  if (isAmbiguous) {
    throw new Failure(`"${cell}" could be thousands or a fraction; write it without separators`);
  }
  let plain = digits;
  if (/^\d{1,3}(,\d{3})+(\.\d+)?$/.test(digits) && !digits.startsWith('0')) {
    plain = digits.replaceAll(',', '');
  } else if (/^\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$|^\d+,\d+$/.test(digits)) {
    plain = digits.replaceAll('.', '').replace(',', '.');
  }
  if (/\d/.test(plain) && isQuantity(plain + suffix)) return plain + suffix;
  throw new Failure(
    cell === ''
      ? 'the cell is empty'
      : `"${cell}" is not a quantity of zero or more, such as 1500m, 2 or 3Gi`,
  );
}

const CLOCK = String.raw`(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?`;
const TIMESTAMP = new RegExp(
  String.raw`^(?:(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}),?[t ]+)?${CLOCK}$`,
  'i',
);

export type DateOrder = 'day first' | 'month first';

export const isTimestamp = (cell: string) => TIMESTAMP.test(cell);

/** Seconds since 1970, or since midnight without a date. NaN if the date is impossible in that order. */
export function secondsOf(cell: string, order: DateOrder): number {
  const [, a, b, c, hours, minutes, seconds = '0', half, zone = ''] = TIMESTAMP.exec(cell) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /^([-+])(\d\d):?(\d\d)$/.exec(zone) ?? [];
  const offset = (sign === '-' ? -60 : 60) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const clock = hour * 3600 + Number(minutes) * 60 + Number(seconds.replace(',', '.')) - offset;
  if (a === undefined) return clock;

  const local = order === 'day first' ? [c, b, a] : [c, a, b];
  const [year = 0, month = 0, day = 0] = (a.length === 4 ? [a, b, c] : local).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 ? date.getTime() / 1000 + clock : NaN;
}
