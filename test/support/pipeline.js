// Plays Karmada for one namespace, a stage at a time, so that a test can stop between any two.
// Until a stage is played, every condition stays true from the version before, as in Karmada.
import { crd } from './crds.js';
import { pods } from './autoscalers.js';
import { LONG_AGO } from './objects.js';
import { member } from './plans.js';
import { answer, startProxy } from './proxy.js';
import {
  clusterOf,
  inNamespace,
  manifestOf,
  rolledOut,
  running,
  TEMPLATE_GENERATION,
} from './running.js';

export const PIPELINE_MEMBERS = ['member1', 'member2', 'member3'];

const DERIVED = ['Cluster', 'ResourceBinding', 'Work'];
const APPLIED_PLACEMENT = 'policy.karmada.io/applied-placement';
const OVERRIDDEN = { 'policy.karmada.io/applied-overrides': '[]' };
const PROXIED = /\/clusters\/(\w+)\/proxy\/.*\/namespaces\/[^/]+\/(\w+)(?:\/([\w-]+))?(\/log)?/;

const ifPresent = (request) =>
  request.catch((error) => {
    if (error.status !== 404) throw error;
  });

/** The manifests hold one template, named `web`, with its policies. */
class Pipeline {
  /** By cluster, the object that the member has. */
  copies = new Map();
  works = [];

  constructor(plane, namespace) {
    Object.assign(this, { plane, namespace });
  }

  async upsert(object) {
    const {
      uid: _uid,
      resourceVersion: _version,
      generation: _generation,
      ...metadata
    } = object.metadata;
    const wanted = { ...object, metadata, status: undefined };
    return (await ifPresent(this.plane.patch(wanted, wanted))) ?? this.plane.create(wanted);
  }

  /** As `kubectl apply` does. Karmada has not noticed yet. */
  async edit(manifests) {
    const placed = manifests.map((each) => inNamespace(this.namespace, each));
    this.model = await running(
      placed,
      PIPELINE_MEMBERS.map((name) => member(name)),
    );
    for (const object of this.model.objects.filter(({ kind }) => !DERIVED.includes(kind))) {
      const stored = await this.upsert(object);
      if (!stored.kind.endsWith('Policy')) this.template = stored;
    }
  }

  async bind() {
    const { spec, metadata, ...type } = this.model.binding();
    const { [APPLIED_PLACEMENT]: _scheduled, ...annotations } = metadata.annotations;
    const { uid, resourceVersion } = this.template.metadata;
    const resource = { ...spec.resource, uid, resourceVersion };
    this.binding = await this.upsert({
      ...type,
      metadata: { ...metadata, annotations },
      spec: { ...spec, resource, clusters: undefined },
    });
  }

  async schedule() {
    const {
      spec,
      status,
      metadata: { annotations },
    } = this.model.binding();
    const { metadata } = await this.plane.patch(this.binding, {
      metadata: { annotations },
      spec: { clusters: spec.clusters ?? null },
    });
    const schedulerObservedGeneration = metadata.generation;
    await this.plane.setStatus(this.binding, {
      ...status,
      aggregatedStatus: undefined,
      schedulerObservedGeneration,
    });
  }

  async render() {
    const wanted = this.model.works();
    for (const work of this.works) {
      if (!this.model.work(clusterOf(work))) await this.plane.delete(work);
    }
    this.works = [];
    for (const work of wanted) {
      const { metadata } = manifestOf(work);
      const { generation } = this.template.metadata;
      metadata.labels = { ...metadata.labels, 'karmada.io/managed': 'true' };
      metadata.annotations = {
        'resourcetemplate.karmada.io/managed-labels': Object.keys(metadata.labels).join(),
        ...(generation && { [TEMPLATE_GENERATION]: String(generation) }),
      };
      if (this.model.all('OverridePolicy').length > 0) work.metadata.annotations = OVERRIDDEN;
      this.works.push(await this.plane.setStatus(await this.upsert(work), work.status));
    }
  }

  /** The members take the Works. Their own controllers have not seen that yet. */
  apply() {
    const copyOf = (work) => {
      const manifest = manifestOf(work);
      const generation = this.template.metadata.generation && work.metadata.generation;
      const metadata = { ...manifest.metadata, generation, managedFields: [{ time: LONG_AGO }] };
      return [clusterOf(work), { ...manifest, metadata }];
    };
    this.copies = new Map(this.works.map(copyOf));
  }

  /** `changes` has, by cluster, the fields in which its report is not that of a finished rollout. */
  async report(changes = {}) {
    const aggregatedStatus = Array.from(this.copies, ([clusterName, { metadata, spec }]) => {
      const from = Number(metadata.annotations[TEMPLATE_GENERATION]);
      const status = spec && rolledOut(spec.replicas, metadata.generation, from);
      return { clusterName, applied: true, health: 'Healthy', status, ...changes[clusterName] };
    });
    await this.plane.setStatus(this.binding, { aggregatedStatus });
  }

  async play(...stages) {
    for (const stage of stages) await this[stage]();
  }

  /** Answers for the cluster proxy. Each member has one pod, which cannot pull its image. */
  playMembers({ url }, response) {
    const [, cluster, plural, name, isLog] = PROXIED.exec(url) ?? [];
    if (!cluster) return false;
    if (isLog) return Boolean(response.end(`the log of ${name}\n`));
    if (plural === 'pods') {
      const [pod] = pods(cluster, 1, '0', { namespace: this.namespace });
      const state = { waiting: { reason: 'ImagePullBackOff', message: 'no such tag' } };
      const status = { phase: 'Pending', containerStatuses: [{ name: 'web', state }] };
      return answer(response, 200, { kind: 'PodList', metadata: {}, items: [{ ...pod, status }] });
    }
    const absent = {
      kind: 'Status',
      code: 404,
      reason: 'NotFound',
      details: { name, kind: plural },
    };
    const copy = this.copies.get(cluster);
    return answer(response, copy ? 200 : 404, copy ?? absent);
  }
}

export const STAGES = ['bind', 'schedule', 'render', 'apply', 'report'];

/** The manifests, running well in a new namespace. `intercept` sees each request first. */
export async function deployed(test, plane, manifests, intercept = () => false) {
  const pipeline = new Pipeline(plane, await plane.newNamespace());
  await pipeline.edit(manifests);
  await pipeline.play(...STAGES);
  pipeline.proxy = await startProxy(
    test,
    plane,
    (request, response) => intercept(request, response) || pipeline.playMembers(request, response),
  );
  const connection = { namespace: pipeline.namespace, cluster: pipeline.proxy.cluster };
  pipeline.start = (line, options) => {
    const command = plane.start(line, { ...connection, ...options });
    test.after(command.interrupt);
    return command;
  };
  return pipeline;
}

const policyCrd = (kind, scope) =>
  crd('policy.karmada.io/v1alpha1', kind, scope, {
    plural: kind.toLowerCase().replace(/y$/, 'ies'),
  });

/** The options of a control plane on which a pipeline can be played. */
export const FOR_PIPELINES = {
  members: PIPELINE_MEMBERS,
  crds: [
    policyCrd('OverridePolicy', 'Namespaced'),
    policyCrd('ClusterOverridePolicy', 'Cluster'),
    policyCrd('ClusterPropagationPolicy', 'Cluster'),
    crd('config.karmada.io/v1alpha1', 'ResourceInterpreterWebhookConfiguration', 'Cluster'),
  ],
};
