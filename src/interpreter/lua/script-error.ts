/** A fault in a script, at an offset of its text. Its owner turns that into a line of a file. */
export class ScriptError extends Error {
  readonly offset: number | undefined;
  readonly hint: string | undefined;

  constructor(message: string, offset?: number, hint?: string) {
    super(message);
    this.offset = offset;
    this.hint = hint;
  }
}
