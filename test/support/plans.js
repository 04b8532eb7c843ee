// Manifests as a repository has them, the fleet that applying them leaves, and plans against that.
import assert from 'node:assert/strict';
import { dump } from 'js-yaml';
import { SYSTEM_CLOCK } from '../../src/base/clock.ts';
import { Meter } from '../../src/base/meter.ts';
import { Runner } from '../../src/interpreter/runner.ts';
import { parseKarmadaVersion } from '../../src/karmada/api/version.ts';
import { SnapshotFleet } from '../../src/karmada/fleet/snapshot/snapshot-fleet.ts';
import { readManifests } from '../../src/kube/files/manifests.ts';
import { readChange } from '../../src/plan/change/read-change.ts';
import { planChange } from '../../src/plan/planner.ts';
import { DEFAULT_MODEL } from '../../src/scheduler/model.ts';
import { onFleet } from './fleet.js';
import { cluster, condition, healthy, LONG_AGO, sharesOf } from './objects.js';
import { directoryWith } from './run.js';

const POLICY_API = 'policy.karmada.io/v1alpha1';

const SERVED = {
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'apps/v1': 'Deployment StatefulSet DaemonSet ReplicaSet',
  'apps.kruise.io/v1alpha1': 'CloneSet',
  'batch/v1': 'Job CronJob',
  'shop.example.com/v1': 'Kiosk',
  v1: 'ConfigMap Namespace PersistentVolumeClaim Secret Service ServiceAccount',
};

/** A Ready cluster that serves every kind of these tests. */
export function member(name, options) {
  const apiEnablements = Object.entries(SERVED).map(([groupVersion, kinds]) => ({
    groupVersion,
    resources: kinds.split(' ').map((kind) => ({ kind })),
  }));
  return cluster(name, { ...options, status: { apiEnablements } });
}

export const MEMBERS = [
  member('member1', { labels: { env: 'prod' } }),
  member('member2', { labels: { env: 'prod' } }),
  member('member3', { labels: { env: 'test' } }),
];

export const object = (apiVersion, kind, name, fields = {}) => ({
  apiVersion,
  kind,
  ...fields,
  metadata: { name, ...fields.metadata },
});

export function workload(name, options = {}) {
  const { apiVersion = 'apps/v1', kind = 'Deployment', replicas = 4, labels } = options;
  const { image = 'nginx:1.0', cpu = '100m', container, pod, spec, metadata } = options;
  const containers = [{ name: 'app', image, resources: { requests: { cpu } }, ...container }];
  const template = { metadata: { labels: { app: name } }, spec: { containers, ...pod } };
  return object(apiVersion, kind, name, {
    metadata: { labels, ...metadata },
    spec: { replicas, selector: { matchLabels: { app: name } }, template, ...spec },
  });
}

export function job(name, spec) {
  const { template } = workload(name, { pod: { restartPolicy: 'Never' } }).spec;
  return object('batch/v1', 'Job', name, { spec: { template, ...spec } });
}

export const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });
export const secret = (name, stringData) => object('v1', 'Secret', name, { stringData });

export const STORAGE = {
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '1Gi' } },
};

export const selectorOf = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  name: metadata?.name,
});

export const on = (...clusterNames) => ({ clusterAffinity: { clusterNames } });

/** `selected` are objects, to select by name. */
export function policy(name, selected, placement, spec) {
  return object(POLICY_API, 'PropagationPolicy', name, {
    spec: { resourceSelectors: selected.map(selectorOf), placement, ...spec },
  });
}

export function override(name, selected, overriders, targetCluster) {
  return object(POLICY_API, 'OverridePolicy', name, {
    spec: {
      resourceSelectors: selected.map(selectorOf),
      overrideRules: [{ targetCluster, overriders }],
    },
  });
}

export const clusterWide = (each) => ({ ...each, kind: `Cluster${each.kind}` });

export const patch = (operator, path, value) => ({ plaintext: [{ operator, path, value }] });

export function customization(name, { apiVersion, kind }, scripts) {
  const rules = Object.entries(scripts).map(([rule, luaScript]) => [rule, { luaScript }]);
  return object('config.karmada.io/v1alpha1', 'ResourceInterpreterCustomization', name, {
    spec: { target: { apiVersion, kind }, customizations: Object.fromEntries(rules) },
  });
}

export const asYaml = (objects) =>
  objects.map((each) => dump(each, { skipInvalid: true, noRefs: true })).join('---\n');

async function modelled(manifests, members, karmadaVersion) {
  const cwd = directoryWith({ 'members.yaml': asYaml(members), 'all.yaml': asYaml(manifests) });
  const { signal } = new AbortController();
  const meter = new Meter(SYSTEM_CLOCK, signal);
  const host = { cwd, signal, clock: SYSTEM_CLOCK, warn: assert.fail, meter };
  const tools = { runner: new Runner('karmada'), warn() {} };
  const fleet = await new SnapshotFleet('default', host).load(['members.yaml']);
  const applied = await readManifests(['all.yaml'], host);
  const request = { applied, deleted: [], addClusters: [], removeClusters: [] };
  const change = await readChange(request, { ...tools, fleet, karmadaVersion });
  assert.deepEqual(change.refusals, []);
  const assumptions = { model: { ...DEFAULT_MODEL, karmadaVersion } };
  const { replay } = await planChange(change, { ...tools, ...assumptions, also: [], signal });
  return replay.state;
}

function boundAndApplied(binding, works) {
  const { kind, metadata, spec } = binding;
  const id = {
    [`${kind.toLowerCase()}.karmada.io/permanent-id`]: `${metadata.namespace}.${metadata.name}`,
  };
  const status = {
    schedulerObservedGeneration: 1,
    lastScheduledTime: LONG_AGO,
    conditions: binding.status?.conditions.map((each) => ({ ...condition(), ...each })),
    ...healthy(sharesOf(spec.clusters)),
  };
  const workOn = ([name, { manifest, isSuspended, isPreserved }]) =>
    object('work.karmada.io/v1alpha1', 'Work', `${metadata.namespace}.${metadata.name}`, {
      metadata: { namespace: `karmada-es-${name}`, labels: id },
      spec: {
        workload: { manifests: [manifest] },
        suspendDispatching: isSuspended,
        preserveResourcesOnDeletion: isPreserved,
      },
      status: { conditions: [condition('Applied', 'True')] },
    });
  const labels = { ...metadata.labels, ...id };
  return [
    { ...binding, metadata: { ...metadata, labels, generation: 1 }, status },
    ...Array.from(works, workOn),
  ];
}

/**
 * What a control plane holds once the manifests are applied and healthy. The bindings and Works are
 * the model's own, which the conformance suite checks against Karmada's.
 */
export async function settled(manifests, members = MEMBERS, version) {
  const karmadaVersion = version ? parseKarmadaVersion(version) : DEFAULT_MODEL.karmadaVersion;
  const { templates, policies, overrides, bindings, works } = await modelled(
    manifests,
    members,
    karmadaVersion,
  );
  const bound = bindings
    .entries()
    .filter(([, { spec }]) => spec.placement || spec.resource.kind !== 'Namespace');
  const objects = [
    ...members,
    ...manifests.filter(({ apiVersion }) => apiVersion.startsWith('config.karmada.io/')),
    ...[templates, policies, overrides].flatMap((each) => each.values()),
    ...bound.flatMap(([id, binding]) => boundAndApplied(binding, works.get(id) ?? [])),
  ];
  // An object that exists has a UID of its own.
  return JSON.parse(JSON.stringify(objects).replaceAll('"uid":"00000000-', '"uid":"11111111-'));
}

/** The flags and files for a change. `apply` is a list of objects, or the text of a file. */
export function changeOf({ apply, remove }) {
  const flags = [apply && '-f change.yaml', remove && '--delete gone.yaml'];
  const text = typeof apply === 'string' ? apply : asYaml(apply ?? []);
  return {
    flags: flags.filter(Boolean).join(' '),
    files: { 'change.yaml': text, 'gone.yaml': asYaml(remove ?? []) },
  };
}

/** Runs `plan` or `render`, on `fleet`, or on what the manifests in `given` have made. */
export async function withChange(line, { given = [], members, fleet, ...change }) {
  const { flags, files } = changeOf(change);
  return onFleet(`${line} ${flags}`, fleet ?? (await settled(given, members)), { files });
}

/** The JSON of a plan that must succeed. */
export async function planOf({ flags = '', ...scene }) {
  const { code, stdout, stderr } = await withChange(`plan -o json ${flags}`, scene);
  assert.equal(code, 0, stderr);
  return { ...JSON.parse(stdout), stderr };
}

export const reasonsOf = (findings) => findings.map(({ reason }) => reason);

export const itemNamed = ({ items }, name) => items.find((each) => each.workload.name === name);

/** `{member1: 'create'}` */
export const actionsOf = ({ members }) =>
  Object.fromEntries(members.map(({ name, action }) => [name, action]));
