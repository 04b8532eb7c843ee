// Our plans against what Karmada made of the same changes.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { test } from 'node:test';
import { sharesOf } from '../support/objects.js';
import { itemsFor, readCases } from './cases.js';

const CASES = readCases('plan.jsonl.gz');

/** What Karmada adds for itself, and what a server assigns. Kubernetes's defaults must match. */
const ASSIGNED =
  /karmada\.io\/|last-applied-configuration$|^deprecated\.daemonset\.|controller-uid$/;

function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  if (value === null || typeof value !== 'object') return value;
  const isEmpty = (field) =>
    field === null || (typeof field === 'object' && Object.keys(field).length === 0);
  const kept = Object.entries(value).filter(([key]) => !ASSIGNED.test(key));
  const entries = kept.map(([key, field]) => [key, comparable(field)]);
  return Object.fromEntries(entries.filter(([, field]) => !isEmpty(field)));
}

const nameOf = (object) => object && `${object.kind} ${object.namespace ?? ''}/${object.name}`;

function outcomeOf(item) {
  return {
    policy: nameOf(item?.policy.after) ?? null,
    after: sharesOf(item?.after),
    unschedulable: Boolean(item?.unschedulable),
    manifests: comparable(item?.manifests ?? {}),
  };
}

async function compare({ fleet, change, delete: deleted = [], featureGates, expect }) {
  const list = (items) => ({ apiVersion: 'v1', kind: 'List', items });
  const flags = [
    change.length > 0 && '-f change.json',
    deleted.length > 0 && '--delete delete.json',
    featureGates && `--feature-gates ${featureGates}`,
  ];
  const files = { 'change.json': list(change), 'delete.json': list(deleted) };
  const items = await itemsFor(
    `plan ${flags.filter(Boolean).join(' ')} -A --all --show-secrets`,
    fleet,
    files,
  );
  const find = (among, name) => among.find(({ workload }) => nameOf(workload) === name);
  return [...new Set([...expect, ...items].map(({ workload }) => nameOf(workload)))].map(
    (name) => ({
      exact: find(items, name)?.exact,
      ours: { name, ...outcomeOf(find(items, name)) },
      recorded: { name, ...outcomeOf(find(expect, name)) },
    }),
  );
}

const comparisons = new Map();

function compareOnce(planCase) {
  if (!comparisons.has(planCase)) comparisons.set(planCase, compare(planCase));
  return comparisons.get(planCase);
}

for (const planCase of CASES) {
  test(planCase.name, async () => {
    for (const { exact, ours, recorded } of await compareOnce(planCase)) {
      const mayDiffer = planCase.uncertain && exact === false;
      if (!mayDiffer) assert.deepEqual(ours, recorded);
    }
  });
}

test('at most a tenth of the answers are marked as not exact', async (t) => {
  const all = [];
  for (const planCase of CASES) all.push(...(await compareOnce(planCase)));
  const inexact = all.filter(({ exact }) => exact === false);
  const differing = inexact.filter(({ ours, recorded }) => !isDeepStrictEqual(ours, recorded));
  t.diagnostic(
    `plan: ${all.length} answers; ${inexact.length} are marked as not exact, and ${differing.length} of those differ`,
  );
  assert.ok(all.length > 0 && inexact.length <= all.length / 10);
});
