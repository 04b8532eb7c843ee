// Escapes the characters with which untrusted text could control a terminal.

// Controls other than tab and newline, and the marks that reorder text on screen.
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

const asEscape = (character: string) =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Makes text from files and servers unable to drive the terminal. Also valid inside JSON. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, asEscape);
}

/** The same, for text that must not start a line of its own. */
export function escapeLine(text: string): string {
  return escapeControls(text)
    .replace(/\s*\n\s*/g, ' ')
    .replaceAll('\t', ' ');
}
