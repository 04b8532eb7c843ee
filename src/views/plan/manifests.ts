// Manifests as they may be shown, and the differences between two of them.
import { structuredPatch } from 'diff';
import { differences, type Difference } from '../../base/diff.ts';
import { fieldAt, mapAt, withField, withoutNulls, type JsonObject } from '../../base/json.ts';
import type { Workload } from '../../karmada/api/binding.ts';
import { HIDDEN, withoutSecretValues } from '../../kube/secrets.ts';
import { writeYaml } from '../../kube/yaml/write.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';

/** A side is absent where there is no such manifest. */
export interface Pair {
  before?: JsonObject;
  after?: JsonObject;
}

export interface Showing {
  showsSecrets: boolean;
  /** Set for a Secret's manifests, in which an override may have written another kind. */
  isSecret?: true;
}

export function showingFor<S extends Showing>({ kind }: Workload, showing: S): S {
  return kind === 'Secret' ? { ...showing, isSecret: true } : showing;
}

const CONTEXT_LINES = 3;
/** Beyond this many changed lines, finding the shortest diff takes too long. */
const MAX_EDITS = 2000;

export function shown(manifest: JsonObject, { showsSecrets, isSecret }: Showing): JsonObject {
  return showsSecrets ? manifest : withoutSecretValues(manifest, isSecret);
}

/** A Secret's values are hidden, and those that change are marked. */
export function shownPair({ before, after }: Pair, showing: Showing): Pair {
  const pair = { before: before && shown(before, showing), after: after && shown(after, showing) };
  if (!pair.after || pair.after === after) return pair;
  for (const field of ['data', 'stringData']) {
    for (const [key, value] of Object.entries(mapAt(after, field))) {
      const old = fieldAt(before, field, key);
      if (old === undefined || old === value) continue;
      const mark = old === HIDDEN ? '(hidden, may change)' : '(hidden, changed)';
      pair.after = withField(pair.after, [field, key], mark);
    }
  }
  return pair;
}

export function changedFields({ before, after }: Pair): Difference[] {
  return before && after ? differences(withoutNulls(before), withoutNulls(after)) : [];
}

export const asYaml = (manifest: JsonObject) => writeYaml(withoutNulls(manifest));

const TONES = { '+': 'good', '-': 'bad' } as const;

function diffLine(text: string): Line {
  return line(toned(TONES[text.charAt(0) as keyof typeof TONES], text));
}

/** A unified diff of their YAML. */
export function manifestDiff({ before, after }: Pair): Line[] {
  const [old, now] = [before ? asYaml(before) : '', after ? asYaml(after) : ''];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const patch = before && after && structuredPatch('', '', old, now, '', '', options);
  if (patch) {
    return patch.hunks.flatMap(({ lines }, index) => [
      ...(index > 0 ? [line(toned('muted', '…'))] : []),
      ...lines.map(diffLine),
    ]);
  }
  const signed = (sign: string, text: string) =>
    text
      .split('\n')
      .slice(0, -1)
      .map((each) => diffLine(sign + each));
  return [...signed('-', old), ...signed('+', now)];
}
