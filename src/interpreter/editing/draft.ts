// A customization as one Lua file, under karmadactl's annotations.
import { Failure } from '../../base/errors.ts';
import { fieldAt, isObject, textAt, type JsonObject } from '../../base/json.ts';
import { ruleNamed, type Operation, type Rule } from '../rules.ts';

/** The editable values of a customization, by annotation: its name, its target and its scripts. */
export type Draft = Map<string, string>;

/** Marks our own remarks, so that the user's comments can be kept. Type annotations use `---|`. */
const REMARK = '---@@';
const LEADING_REMARKS = new RegExp(String.raw`^(${REMARK}.*\r?\n)+`);
const HEADER_PATHS: Record<string, string[]> = {
  name: ['metadata', 'name'],
  apiVersion: ['spec', 'target', 'apiVersion'],
  kind: ['spec', 'target', 'kind'],
};

const DOCS: Record<Operation, [parameters: string, result: string]> = {
  Retain: ['desired, observed', 'desired, with the fields of observed that an update must keep'],
  InterpretReplica: ['desired', 'the number of replicas, and what each requires or nil'],
  InterpretComponent: ['desired', 'a list of { name, replicas, replicaRequirements }'],
  ReviseReplica: ['desired, replicas', 'desired, set to that many replicas'],
  InterpretStatus: ['observed', 'the status that the member reports to Karmada'],
  AggregateStatus: [
    'desired, items',
    'desired, with a status made from the list of { clusterName, status }',
  ],
  InterpretHealth: ['observed', 'true or false'],
  InterpretDependency: [
    'desired',
    'a list of { apiVersion, kind, namespace, name or labelSelector }',
  ],
};

const pathOf = (key: string) =>
  HEADER_PATHS[key] ?? ['spec', 'customizations', ruleNamed(key).field, 'luaScript'];
const trimmed = (text: string) =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/^\s*\n/, '')
    .trimEnd();

export const valueIn = (object: JsonObject, key: string) =>
  trimmed(textAt(object, ...pathOf(key)) ?? '');

export function withRemarks(text: string, remarks: string[]): string {
  const own = text.replace(LEADING_REMARKS, '');
  return (
    remarks
      .flatMap((remark) => remark.split('\n'))
      .map((remark) => `${REMARK} ${remark}\n`)
      .join('') + own
  );
}

export function writeDraft(object: JsonObject, rules: readonly Rule[], showsDoc: boolean): string {
  const header = Object.keys(HEADER_PATHS).map((key) => `---@${key}: ${valueIn(object, key)}\n`);
  const sections = rules.map(({ operation, field, entry }) => {
    const [parameters, result] = DOCS[operation];
    const doc = showsDoc ? `${REMARK} function ${entry}(${parameters}) returns ${result}.\n` : '';
    return `\n${`---@rule: ${field}\n${doc}${valueIn(object, operation)}`.trimEnd()}\n`;
  });
  return [...header, ...sections].join('');
}

/** What the file leaves out is absent from the draft, and so stays as it was. */
export function readDraft(text: string): Draft {
  const draft: Draft = new Map();
  let operation: string | undefined;
  for (const line of text.split(/\r?\n/).filter((each) => !each.startsWith(REMARK))) {
    const [, key, value = ''] = /^\s*---@(name|apiVersion|kind|rule):(.*)/.exec(line) ?? [];
    if (key === 'rule') {
      ({ operation } = ruleNamed(value.trim()));
      if (draft.has(operation)) throw new Failure(`"---@rule:${value}" is there twice`);
      draft.set(operation, '');
    } else if (operation !== undefined) {
      draft.set(operation, `${draft.get(operation)}${line}\n`);
    } else if (key !== undefined) {
      draft.set(key, value.trim());
    } else if (!/^\s*(--|$)/.test(line)) {
      throw new Failure(`"${line.trim()}" belongs to no rule`, {
        hint: 'move it under a ---@rule: line',
      });
    }
  }
  return new Map([...draft].map(([key, value]) => [key, trimmed(value)]));
}

export function changesTo(object: JsonObject, draft: Draft): Draft {
  return new Map([...draft].filter(([key, value]) => value !== valueIn(object, key)));
}

/** Changes the object in place. An empty script removes its rule. */
export function applyChanges(object: JsonObject, changes: Draft): void {
  for (const [key, value] of changes) {
    const isScript = !Object.hasOwn(HEADER_PATHS, key);
    const isRemoved = isScript && value === '';
    const path = isRemoved ? pathOf(key).slice(0, -1) : [...pathOf(key)];
    const field = path.pop() ?? '';
    let parent = object;
    for (const step of path) {
      const child = fieldAt(parent, step);
      parent = isObject(child) ? child : (parent[step] = {});
    }
    if (isRemoved) delete parent[field];
    else parent[field] = isScript ? `${value}\n` : value;
  }
}

export function withChanges(object: JsonObject, changes: Draft): JsonObject {
  const edited = structuredClone(object);
  applyChanges(edited, changes);
  return edited;
}
