// The loop of `--edit`: open, check, and reopen with the error, until the edit is saved or given up.
import { Failure, catchFailure } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { SourceFile } from '../../kube/yaml/source.ts';
import { listed } from '../../base/text.ts';
import { RULES, type Rule } from '../rules.ts';
import type { Runner } from '../runner.ts';
import { Script } from '../script.ts';
import {
  changesTo,
  readDraft,
  valueIn,
  withChanges,
  withRemarks,
  writeDraft,
  type Draft,
} from './draft.ts';
import type { Store, Stored } from './stores.ts';

export interface Editing {
  store: Store;
  runner: Runner;
  rules: readonly Rule[];
  showsDoc: boolean;
  /** Shows the text to the user, and gives what they saved. */
  open: (text: string) => Promise<string>;
  describe: (failure: Failure) => string;
  /** Is shown the object as it would be saved, and throws to end the edit without saving. */
  review?: (edited: JsonObject) => Promise<void>;
}

const HOW = [
  'Each script stands under its ---@rule: line, and an empty one removes the rule.',
  'Lines that start like this one are ignored. An empty file cancels the edit.',
];

async function check(changes: Draft, runner: Runner): Promise<void> {
  for (const [key, text] of changes) {
    const rule = RULES.find(({ operation }) => operation === key);
    if (!rule && text === '') throw new Failure(`---@${key}: is empty`);
    if (rule && text !== '') {
      await runner.load(new Script(text, new SourceFile(rule.field, text)), rule);
    }
  }
}

interface Pending {
  present: Stored;
  changes: Draft;
}

/** Others' changes to the rest of the object are kept. Undefined if there is nothing to save. */
async function prepare(
  text: string,
  original: JsonObject,
  { store, runner }: Editing,
): Promise<Pending | undefined> {
  const changes = changesTo(original, readDraft(text));
  if (changes.size === 0) return undefined;
  await check(changes, runner);
  const present = await store();
  const contested = [...changesTo(present.object, changes).keys()].filter(
    (key) => valueIn(present.object, key) !== valueIn(original, key),
  );
  if (contested.length > 0) {
    throw new Failure(`someone else has changed ${listed(contested)} meanwhile`);
  }
  present.admit?.(changes);
  return { present, changes };
}

/** Whether anything was saved, or a failure that another round of editing may fix. */
async function save(
  text: string,
  original: JsonObject,
  editing: Editing,
): Promise<boolean | Failure> {
  const pending = await catchFailure(prepare(text, original, editing));
  if (pending === undefined || pending instanceof Failure) return pending ?? false;
  const { present, changes } = pending;
  await editing.review?.(withChanges(present.object, changes));
  return (await catchFailure(present.save(changes))) ?? true;
}

/** Whether anything was saved. */
export async function edit(editing: Editing): Promise<boolean> {
  const { object } = await editing.store();
  let shown = withRemarks(writeDraft(object, editing.rules, editing.showsDoc), HOW);
  let failure: Failure | undefined;
  for (;;) {
    const text = await editing.open(shown);
    const isUntouched = withRemarks(text, []) === withRemarks(shown, []);
    const outcome = await save(text, object, editing);
    if (!(outcome instanceof Failure)) return outcome;
    if (failure && isUntouched) throw outcome;
    failure = outcome;
    shown = withRemarks(text, [
      editing.describe(failure),
      'Leave the file as it is to give up; your edit is kept.',
    ]);
  }
}
