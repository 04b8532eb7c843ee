// Fills in a JSONPath template as client-go does for decoded JSON, with missing keys as errors.
import { Failure } from '../../base/errors.ts';
import { withGoEscapes } from '../../base/escapes.ts';
import { isObject, type Json } from '../../base/json.ts';
import { compareText, goFloat } from '../../base/text.ts';
import { parseTemplate } from './parse.ts';
import { select } from './select.ts';
import type { TemplatePart, Value } from './syntax.ts';

export function renderJsonPath(template: string, data: Json): string | Failure {
  try {
    return fill(parseTemplate(template), data);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

function fill(parts: TemplatePart[], data: Value): string {
  return parts.map((part) => fillOne(part, data)).join('');
}

function fillOne({ path, body }: TemplatePart, data: Value): string {
  const values = select(path, data);
  if (!body) return values.map(print).join(' ');
  // client-go runs the body of an empty range once, on nothing, so a field in it is missing.
  if (values.length === 0) fill(body, null);
  return values.map((value) => fill(body, value)).join('');
}

function print(value: Value): string {
  if (typeof value === 'number') return goFloat(value);
  return typeof value === 'object' ? goJson(value) : String(value);
}

/** Go sorts keys. */
function goJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(',')}]`;
  if (!isObject(value)) return withGoEscapes(JSON.stringify(value));
  const fields = Object.entries(value).sort(([a], [b]) => compareText(a, b));
  return `{${fields.map(([key, each]) => `${goJson(key)}:${goJson(each)}`).join(',')}}`;
}
