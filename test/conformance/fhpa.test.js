// Our autoscaler's arithmetic against the decisions of Karmada's FederatedHPA controller.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { itemsFor, readCases } from './cases.js';

async function checkSimulation({ fleet, load, expect }) {
  const { name, namespace } = fleet.items.find(({ kind }) => kind === 'FederatedHPA').metadata;
  const line = `fhpa simulate ${name} -n ${namespace} --load load.csv`;
  const rows = await itemsFor(line, fleet, { 'load.csv': load });
  assert.deepEqual(
    rows.map(({ replicas }) => replicas),
    expect.replicas,
  );
}

async function checkDecisions({ fleet, now, expect }) {
  const items = await itemsFor(`fhpa explain -A --now ${now}`, fleet);
  for (const [key, recorded] of Object.entries(expect)) {
    const item = items.find(({ namespace, name }) => `${namespace}/${name}` === key);
    assert.ok(item, `there is no item for ${key}`);
    const conditions = item.conditions
      .filter(({ type }) => type in recorded.conditions)
      .map(({ type, status, reason }) => [type, { status, reason }]);
    const { currentReplicas, desiredReplicas } = item;
    assert.deepEqual(
      { key, currentReplicas, desiredReplicas, conditions: Object.fromEntries(conditions) },
      { key, ...recorded },
    );
  }
}

for (const each of readCases('fhpa.jsonl.gz')) {
  test(each.name, () => (each.kind === 'simulate' ? checkSimulation(each) : checkDecisions(each)));
}
