// Writes what v0.1.0 stored, exactly as it did. Later releases must go on reading it.
import assert from 'node:assert/strict';
import { eventually } from './eventually.js';

const now = () => new Date().toISOString().replace(/\.\d+Z$/, 'Z');

/** Keeps a dependency of the Deployment `owner` on member1. */
export function pin(site, dependency, owner) {
  const { metadata, spec } = site.binding(dependency);
  const own = { namespace: site.namespace, name: metadata.name, clusters: [{ name: 'member1' }] };
  const holders = JSON.stringify({ [`${owner}-deployment`]: now() });
  return site.patchBinding(dependency, {
    metadata: { annotations: { 'pin.kubectl-karmada.io/member1': holders } },
    spec: { requiredBy: [...spec.requiredBy, own] },
  });
}

function recordOf(progress) {
  return { annotations: { 'eviction.kubectl-karmada.io/member1': JSON.stringify(progress) } };
}

/** Begins a graceful eviction from member1. Gives what takes it on to a later phase. */
export async function evict(site, name) {
  const before = site.binding(name).spec.clusters;
  const progress = { purge: 'Gracefully', before };
  const task = {
    fromCluster: 'member1',
    producer: 'kubectl-karmada',
    reason: 'ManualEviction',
    message: 'held until `kubectl karmada failover release`',
    purgeMode: 'Gracefully',
    suppressDeletion: true,
    replicas: before[0].replicas,
    gracePeriodSeconds: 600,
    creationTimestamp: now(),
  };
  await site.patchBinding(name, {
    metadata: recordOf(progress),
    spec: { clusters: [], gracefulEvictionTasks: [task] },
  });
  const advance = (more) =>
    site.patchBinding(name, {
      metadata: recordOf({ ...progress, replaced: true, purgeStartedAt: now(), ...more }),
      spec: { gracefulEvictionTasks: [{ ...task, purgeMode: 'Directly' }] },
    });
  const quarantine = async () => {
    await advance();
    await eventually(() => assert.deepEqual(site.podUids('member1', name), []));
    await advance({ purged: true });
  };
  return { purge: advance, quarantine };
}

export const RUN_MARK = 'kubectl-karmada.io/rebalance-run';

/** Marks a workload as moved by `rebalance --all` in the namespace `old-run`, whose ID this is. */
export function markAsMoved(site, name) {
  return site.patchBinding(name, {
    metadata: { annotations: { [RUN_MARK]: `314250b4d5d8842c ${now()}` } },
    spec: { rescheduleTriggeredAt: site.binding(name).status.lastScheduledTime },
  });
}
