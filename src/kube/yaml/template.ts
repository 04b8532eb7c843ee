// Recognises a Helm template that was given in place of what it renders.

const KEYWORDS =
  'if|else|end|range|with|define|include|template|tpl|toYaml|printf|default|required';
const ACTION = new RegExp(String.raw`\{\{(- |\s*(\.[A-Za-z]|\$|/\*|(${KEYWORDS})\s))`);

/** A hint for an error, if one of the lines that may have caused it is a template's. */
export function templateHint(...lines: (string | undefined)[]): string | undefined {
  return lines.some((line) => line !== undefined && ACTION.test(line))
    ? 'this looks like a Helm template; render it first, as in `helm template CHART | kubectl karmada … -f -`'
    : undefined;
}
