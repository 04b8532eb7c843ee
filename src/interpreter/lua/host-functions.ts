// The parts of Karmada's libraries that are simpler to get right in JavaScript.
import { goFloat } from '../../base/text.ts';
import type { HostFunctions } from './machine.ts';

/** Go changes case letter by letter, so ß never becomes SS. */
function changeCase(text: string, change: (letter: string) => string): string {
  return text.replace(/\p{L}/gu, (letter) => {
    const changed = change(letter);
    return changed.length === letter.length ? changed : letter;
  });
}

function binaryExponent(value: number): number {
  const size = Math.abs(value);
  const estimate = Math.floor(Math.log2(size)) + 1;
  return size < 2 ** (estimate - 1) ? estimate - 1 : estimate;
}

export const LIBRARY_FUNCTIONS: HostFunctions = {
  floatText: (value) => [goFloat(Number(value))],
  binaryExponent: (value) => [binaryExponent(Number(value))],
  quote: (text) => [JSON.stringify(text).replaceAll('\\u00', '\\x')],
  lower: (text) => [changeCase(text as string, (letter) => letter.toLowerCase())],
  upper: (text) => [changeCase(text as string, (letter) => letter.toUpperCase())],
  midnight: (year, month, day) => [
    new Date(0).setUTCFullYear(Number(year), Number(month) - 1, Number(day)) / 1000,
  ],
};
