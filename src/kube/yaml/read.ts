// Parses YAML and JSON as Kubernetes does, within limits on nesting and aliases.
import { loadAll, YAMLException } from 'js-yaml';
import { Failure, type Warn } from '../../base/errors.ts';
import { parseJson, type Json } from '../../base/json.ts';
import { MAX_NESTING } from '../../base/limits.ts';
import { observeParse } from './observer.ts';
import { KUBERNETES_SCHEMA } from './schema.ts';
import type { SourceFile, TextRange } from './source.ts';
import { templateHint } from './template.ts';

export interface ReadOptions {
  warn: Warn;
  /** Whether `source.locate` must work afterwards. It costs time and memory. */
  recordsLines: boolean;
}

const TOO_DEEP = `nested more than ${MAX_NESTING} levels deep`;

/** Reads YAML documents, or JSON values one after another, as kubectl does. Empty ones are dropped. */
export function readDocuments(source: SourceFile, options: ReadOptions): Json[] {
  // JSON.parse is many times faster, but gives no line numbers.
  const json = options.recordsLines ? undefined : parseJson(source.text);
  const pieces = () => splitJsonStream(source.text) ?? [{ start: 0, end: source.text.length }];
  const documents =
    json === undefined ? pieces().flatMap((piece) => parse(source, piece, options)) : [json];
  checkSize(documents, source);
  return documents.filter((document) => document !== null && document !== undefined);
}

function parse(source: SourceFile, { start, end }: TextRange, options: ReadOptions): Json[] {
  const settings = {
    schema: KUBERNETES_SCHEMA,
    json: true,
    // The parser counts a few levels more than the data has; checkSize enforces the exact limit.
    maxDepth: MAX_NESTING + 10,
    maxTotalMergeKeys: expansionBudget(source),
    listener: observeParse({ ...options, source, offset: start }),
  };
  try {
    return loadAll(source.text.slice(start, end), null, settings) as Json[];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const lastCharacter = source.text.slice(0, end).trimEnd().length - 1;
    const line = source.lineOf(Math.min(start + error.mark.position, Math.max(lastCharacter, 0)));
    const said = source.showsText ? error.reason : error.reason.replace(/ ?(".*"|!<.*>)/, '');
    // js-yaml gives this error no code.
    const reason = said.includes('maxDepth') ? TOO_DEEP : said;
    const details = { location: source.atLine(line), hint: hintFor(source, line) };
    throw new Failure(`not valid YAML or JSON: ${reason}`, details);
  }
}

function hintFor(source: SourceFile, line: number): string | undefined {
  const nearby = [line, line - 1].map((each) => source.atLine(each).text);
  if (nearby.some((text) => text?.includes('\u00a0'))) {
    return 'there is a no-break space here, which YAML takes for a letter';
  }
  // A template's action on a line of its own may upset the parser only further down.
  return templateHint(...nearby, ...(source.text.match(/^\{\{.*/gm) ?? []));
}

/** The top-level values of `{…} {…}`, which YAML cannot read as one stream. */
function splitJsonStream(text: string): TextRange[] | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  const pieces: TextRange[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let index = 0; index < text.length; index += 1) {
    const character = text.charAt(index);
    if (inString) {
      if (character === '\\') index += 1;
      inString = character !== '"';
    } else if (character === '{') {
      depth += 1;
    } else if (depth === 0) {
      if (character.trim() !== '') return undefined;
    } else if (character === '"') {
      inString = true;
    } else if (character === '}') {
      depth -= 1;
      if (depth > 0) continue;
      pieces.push({ start, end: index + 1 });
      start = index + 1;
    }
  }
  return depth === 0 && pieces.length > 1 ? pieces : undefined;
}

/** How many values and characters aliases may expand a file to. */
function expansionBudget(source: SourceFile): number {
  return 5_000_000 + 2 * source.text.length;
}

function checkSize(documents: Json[], source: SourceFile): void {
  const location = { file: source.name };
  let budget = expansionBudget(source);
  const visit = (value: Json | undefined, depth: number): void => {
    budget -= typeof value === 'string' ? value.length + 1 : 1;
    if (budget < 0) throw new Failure('its YAML aliases expand to too much data', { location });
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_NESTING) throw new Failure(TOO_DEEP, { location });
    if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
      return;
    }
    for (const key in value) {
      budget -= key.length;
      visit(value[key], depth + 1);
    }
  };
  for (const document of documents) visit(document, 1);
}
