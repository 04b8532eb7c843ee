import fc from 'fast-check';

const isSurrogate = (code) => code >= 0xd800 && code <= 0xdfff;
const BEYOND = [0x1_0000, 0x1_f680, 0x1_fffe, 0x1_ffff, 0xe_0001, 0x10_ffff];

/** All of the basic plane, and the edges of the others. */
export const EVERY_CHARACTER = [...Array(0x1_0000).keys(), ...BEYOND]
  .filter((code) => !isSurrogate(code))
  .map((code) => String.fromCodePoint(code));

const AWKWARD = /[\p{Cc}\p{Cf}\p{Z}\p{Noncharacter_Code_Point}"'\\:#<>&]/u;

/** Text in which the characters that formats treat specially are common. */
export const anyText = fc.string({
  maxLength: 8,
  unit: fc.oneof(
    fc.constantFrom(...EVERY_CHARACTER.filter((character) => AWKWARD.test(character))),
    fc.constantFrom(' ', '\n', '\t', 'a', '\u202b', '\ufffe', 'a long run of words '.repeat(3)),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
  ),
});
