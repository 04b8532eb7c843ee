// A fleet whose workloads run well, and the means to break one link of it.
import assert from 'node:assert/strict';
import { itemsOf } from './fleet.js';
import { condition } from './objects.js';
import { on, override, patch, policy, settled, workload } from './plans.js';

export const TEMPLATE_GENERATION = 'resourcetemplate.karmada.io/generation';

export const WEB = workload('web', { replicas: 2, labels: { app: 'web' } });
export const NEW_WEB = workload('web', { replicas: 2, labels: { app: 'web' }, image: 'nginx:2.0' });
export const BOTH = on('member1', 'member2');
export const WEB_POLICY = policy('web', [WEB], BOTH);

/** What Karmada collects from a member whose rollout has finished. */
export function rolledOut(replicas, generation = 1, templateGeneration = generation) {
  return {
    replicas,
    readyReplicas: replicas,
    updatedReplicas: replicas,
    availableReplicas: replicas,
    generation,
    observedGeneration: generation,
    resourceTemplateGeneration: templateGeneration,
  };
}

export const clusterOf = (work) => work.metadata.namespace.replace('karmada-es-', '');
export const manifestOf = (work) => work.spec.workload.manifests[0];

/** The lookups give the objects themselves, for a test to edit. */
class Scene {
  constructor(objects) {
    this.objects = objects;
  }

  all(kind) {
    return this.objects.filter((each) => each.kind === kind);
  }

  get(kind, name = 'web') {
    const found = this.all(kind).find(({ metadata }) => metadata.name === name);
    assert.ok(found, `the scene has ${kind} ${name}`);
    return found;
  }

  binding(name = 'web') {
    return this.all('ResourceBinding').find(({ spec }) => spec.resource.name === name);
  }

  works(name = 'web') {
    return this.all('Work').filter((work) => manifestOf(work).metadata.name === name);
  }

  work(cluster, name) {
    return this.works(name).find((work) => clusterOf(work) === cluster);
  }

  report(cluster, name) {
    return this.binding(name).status.aggregatedStatus.find((each) => each.clusterName === cluster);
  }

  add(...objects) {
    const placed = (each) =>
      /^Cluster|^CustomResourceDefinition$/.test(each.kind)
        ? each
        : { ...each, metadata: { namespace: 'default', ...each.metadata } };
    this.objects.push(...structuredClone(objects).map(placed));
  }

  remove(...objects) {
    this.objects = this.objects.filter((each) => !objects.includes(each));
  }

  takeDown(cluster) {
    this.get('Cluster', cluster).status.conditions = [condition('Ready', 'False')];
  }

  refuse(cluster, message, name) {
    const unknown = { applied: undefined, health: 'Unknown', status: undefined };
    Object.assign(this.report(cluster, name), unknown, { appliedMessage: message });
    const refusal = condition('Applied', 'False', 'AppliedFailed', message);
    this.work(cluster, name).status.conditions = [refusal];
  }

  sicken(cluster, name) {
    const report = this.report(cluster, name);
    report.health = 'Unhealthy';
    Object.assign(report.status, { readyReplicas: undefined, availableReplicas: undefined });
  }
}

function addReports(binding, scene) {
  const { kind, name } = binding.spec.resource;
  const counted = ['Deployment', 'StatefulSet'].includes(kind);
  const works = scene.works(name).filter((work) => manifestOf(work).kind === kind);
  binding.status.aggregatedStatus = works.map((work) => {
    const { metadata, spec } = manifestOf(work);
    if (counted) metadata.annotations = { ...metadata.annotations, [TEMPLATE_GENERATION]: '1' };
    const status = counted ? rolledOut(spec.replicas) : undefined;
    return { clusterName: clusterOf(work), applied: true, health: 'Healthy', status };
  });
  if (counted) scene.get(kind, name).metadata.generation = 1;
}

/** By default, two replicas of `web` on each of member1 and member2. */
export async function running(manifests = [WEB, WEB_POLICY], members) {
  const scene = new Scene(await settled(manifests, members));
  for (const binding of scene.all('ResourceBinding')) addReports(binding, scene);
  return scene;
}

export const IMAGE = '/spec/template/spec/containers/0/image';

export const inNamespace = (namespace, object) => ({
  ...object,
  metadata: { ...object.metadata, namespace },
});

/** `api` and shop's `cart` are well, member2 refuses `web`, and the policy for `lost` has a typo. */
export async function mixedFleet() {
  const [api, lost, cart] = ['api', 'lost', 'cart'].map((name) => workload(name));
  const scene = await running([
    WEB,
    WEB_POLICY,
    override('mirror', [WEB], patch('replace', IMAGE, 'mirror/nginx'), {
      clusterNames: ['member1'],
    }),
    api,
    policy('api', [api], on('member1')),
    lost,
    policy('lots', [workload('lots')], BOTH),
    inNamespace('shop', cart),
    inNamespace('shop', policy('cart', [cart], on('member2'))),
  ]);
  scene.refuse('member2', 'web already exists');
  return scene;
}

/** The status of one workload, after `edit` has had its way with a running fleet. */
export async function statusAfter({ given, members, edit, of = 'deploy/web' }) {
  const scene = await running(given, members);
  edit?.(scene);
  const [item] = await itemsOf(`status ${of}`, scene.objects);
  return item;
}

/** `['ApplyFailed member2']` */
export const headlinesOf = ({ problems }) =>
  problems.map(({ reason, cluster }) => [reason, cluster].filter(Boolean).join(' '));

export const wordsOf = ({ problems }) =>
  problems.map(({ message, hint = '' }) => `${message}\n${hint}`).join('\n');
