// One scenario's namespace: what it puts there, and what really exists there in each member.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { collectionOf, hasCondition } from '../../../scripts/lab/api.ts';
import { namespace } from '../../../scripts/lab/manifests.ts';
import { eventually } from './eventually.js';
import { isObserved, object, policy } from './objects.js';
import { duplicated, preferring } from './workloads.js';

const isLive = ({ metadata }) => !metadata.deletionTimestamp;
const isReady = (pod) => isLive(pod) && hasCondition(pod, 'Ready');
const countsOf = (targets = []) => Object.fromEntries(targets.map((t) => [t.name, t.replicas]));

/** A workload is known by its name, and `counts` are as in `{ member1: 3, member2: 3 }`. */
export class Site {
  #markers = 0;

  constructor(lab, watcher, name) {
    this.lab = lab;
    this.watcher = watcher;
    this.namespace = name;
  }

  async open() {
    await this.lab.api().create(namespace(this.namespace));
    for (const member of this.#members()) {
      await eventually(() => this.lab.api(member).get(`/api/v1/namespaces/${this.namespace}`));
    }
  }

  create(...manifests) {
    return this.createIn('karmada', ...manifests);
  }

  createIn(context, ...manifests) {
    return this.lab.api(context).create(...manifests.map((manifest) => this.#here(manifest)));
  }

  pathOf(manifest) {
    return `${collectionOf(this.#here(manifest))}/${manifest.metadata.name}`;
  }

  /** Creates the object, and a policy of the same name for it. */
  propagate(manifest, placement, more) {
    const { apiVersion, kind, metadata } = manifest;
    const selector = { apiVersion, kind, name: metadata.name };
    const spec = { placement, propagateDeps: true, ...more };
    return this.create(policy(metadata.name, selector, spec), manifest);
  }

  /** Starts a workload with these counts, whether or not the scheduler would choose them. */
  async start(workload, placement, counts, more) {
    const { name } = workload.metadata;
    await this.propagate(workload, placement, more);
    await eventually(() => assert.ok(isObserved(this.binding(name))));
    const chosen = this.placement(name);
    if (!isDeepStrictEqual(chosen, counts)) {
      // Karmada can overlook a Work that it has only just made, and then never removes it.
      await eventually(() =>
        assert.ok(Object.keys(chosen).every((m) => this.report(m, name).applied)),
      );
      const clusters = Object.entries(counts).map(([key, replicas]) => ({ name: key, replicas }));
      await this.patchBinding(name, { spec: { clusters } });
    }
    await this.untilRuns(name, counts);
  }

  /** Starts it on member1, from where an eviction sends it to member2. */
  startOnPrimary(workload, more) {
    const counts = { member1: workload.spec.replicas ?? workload.spec.parallelism };
    return this.start(workload, preferring('member1', 'member2'), counts, more);
  }

  /** Starts it on member2, from where a rebalance sends it to member1. */
  async startOnBackup(workload, more) {
    const { name } = workload.metadata;
    const counts = { member2: workload.spec.replicas ?? workload.spec.parallelism };
    await this.start(workload, preferring('member2'), counts, more);
    await this.editPolicy(name, { placement: preferring('member1', 'member2') });
    await this.untilRuns(name, counts);
  }

  async editPolicy(name, spec) {
    const { generation } = this.binding(name).metadata;
    await this.lab.api().patch(this.pathOf(policy(name)), { spec });
    await eventually(() => {
      const binding = this.binding(name);
      assert.ok(binding.metadata.generation > generation && isObserved(binding));
    });
  }

  patchBinding(name, changes) {
    return this.lab.api().patch(this.pathOf(this.binding(name)), changes);
  }

  break(member, name) {
    this.lab.break(member, `${this.namespace}/${name}`);
  }

  fix(member, name) {
    this.lab.fix(member, `${this.namespace}/${name}`);
  }

  /** Lets a member run only so many pods in this namespace. */
  async limitPods(member, count) {
    const hard = { pods: String(count) };
    const quota = object('v1', 'ResourceQuota', 'pods', { spec: { hard } });
    await this.createIn(member, quota);
    const status = { hard, used: { pods: '0' } };
    await this.lab.api(member).patch(`${this.pathOf(quota)}/status`, { status });
  }

  /** Makes a member's copy of a workload the owner of another object there. */
  async giveOwner(member, owned, workload) {
    const api = this.lab.api(member);
    const { apiVersion, kind, metadata } = await api.get(this.pathOf(workload));
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
    await api.patch(this.pathOf(owned), { metadata: { ownerReferences } });
  }

  /** Breaks running pods, and waits until Karmada knows. */
  async fail(member, name) {
    this.break(member, name);
    await eventually(() => {
      const { health, status } = this.report(member, name);
      assert.deepEqual([health, status.readyReplicas ?? 0], ['Unhealthy', 0]);
    });
  }

  bindings() {
    return this.watcher.bindings.all().filter((each) => this.#isHere(each));
  }

  binding(name) {
    const found = this.bindings().find(({ spec }) => spec.resource.name === name);
    assert.ok(found, `${name} has no binding`);
    return { apiVersion: 'work.karmada.io/v1alpha2', kind: 'ResourceBinding', ...found };
  }

  placement(name) {
    return countsOf(this.binding(name).spec.clusters);
  }

  /** The members that an eviction task keeps it away from. */
  barred(name) {
    const tasks = this.binding(name).spec.gracefulEvictionTasks ?? [];
    return tasks.map(({ fromCluster }) => fromCluster).sort();
  }

  report(member, name) {
    return this.binding(name).status?.aggregatedStatus?.find((r) => r.clusterName === member);
  }

  pods(member, name) {
    const pods = this.watcher.pods.get(member).all();
    return pods.filter((p) => this.#isHere(p) && p.metadata.labels.app === name && isLive(p));
  }

  podUids(member, name) {
    assert.ok(this.watcher.pods.get(member).isCurrent, `${member} cannot be read`);
    const pods = this.pods(member, name);
    return pods.map(({ metadata }) => metadata.uid).sort();
  }

  /** The counts of its pods, in the members that are up. */
  counts(name, isCounted = isReady) {
    const counts = this.#members().map((m) => [m, this.pods(m, name).filter(isCounted).length]);
    return Object.fromEntries(counts.filter(([, count]) => count > 0));
  }

  /** The uid of each object of a core kind, such as `configmaps`, by name. */
  async uids(member, plural) {
    const all = await this.lab.api(member).list(`/api/v1/namespaces/${this.namespace}/${plural}`);
    const own = all.filter((each) => isLive(each) && !each.metadata.name.startsWith('marker-'));
    return Object.fromEntries(own.map(({ metadata }) => [metadata.name, metadata.uid]));
  }

  claims(member) {
    return this.uids(member, 'persistentvolumeclaims');
  }

  /** Waits until these are all its pods, each is ready, and Karmada knows. */
  untilRuns(name, counts) {
    return eventually(() => {
      assert.deepEqual(this.counts(name, isLive), counts, this.#describe(name));
      assert.deepEqual(this.counts(name), counts, this.#describe(name));
      const binding = this.binding(name);
      assert.ok(isObserved(binding), `the scheduler has not handled ${name}`);
      const reports = binding.status.aggregatedStatus.filter((r) => this.#isUp(r.clusterName));
      const ready = reports.map(({ clusterName, health, status }) => {
        assert.equal(health, 'Healthy');
        return [clusterName, status.readyReplicas ?? status.active];
      });
      assert.deepEqual(Object.fromEntries(ready), counts);
    });
  }

  untilClaims(member, expected) {
    return eventually(async () => assert.deepEqual(await this.claims(member), expected));
  }

  untilPodsOn(member, name) {
    return eventually(() => assert.ok(this.pods(member, name).length > 0, this.#describe(name)));
  }

  /** Sends an object to the members and takes it back, so that earlier writes have had their effect. */
  async flush() {
    const marker = object('v1', 'ConfigMap', `marker-${++this.#markers}`);
    const members = this.#members();
    const inEach = (check) =>
      Promise.all(members.map((m) => eventually(() => check(this.lab.api(m)))));
    await this.propagate(marker, duplicated(...members));
    await inEach((api) => api.get(this.pathOf(marker)));
    await this.lab.api().delete(this.pathOf(marker));
    await inEach((api) => assert.rejects(api.get(this.pathOf(marker)), { status: 404 }));
  }

  /** Gives a check that the member still has these very pods, claims and ConfigMaps. */
  async remember(member, ...names) {
    const look = async () => ({
      pods: names.map((name) => this.podUids(member, name)),
      claims: await this.claims(member),
      configMaps: await this.uids(member, 'configmaps'),
    });
    const before = await look();
    assert.ok(before.pods.every((uids) => uids.length > 0));
    return async () => {
      await this.flush();
      assert.deepEqual(await look(), before);
    };
  }

  /** The same, for a member that must have some claims. */
  async rememberClaims(member) {
    assert.notDeepEqual(await this.claims(member), {});
    return this.remember(member);
  }

  /** From now on, follows its ready pods in all members, its new pods, and its binding. */
  follow(name) {
    const total = () => Object.values(this.counts(name)).reduce((sum, count) => sum + count, 0);
    const known = new Set(this.#members().flatMap((member) => this.podUids(member, name)));
    const seen = { lowest: total(), highest: total(), startedOn: new Set(), bindings: [] };
    this.watcher.on(`pod:${this.namespace}`, ({ metadata }, member) => {
      if (metadata.labels.app !== name) return;
      seen.lowest = Math.min(seen.lowest, total());
      seen.highest = Math.max(seen.highest, total());
      if (!known.has(metadata.uid) && !metadata.deletionTimestamp) seen.startedOn.add(member);
    });
    this.watcher.on(`binding:${this.namespace}`, (binding) => {
      if (binding.spec.resource.name === name) seen.bindings.push(binding);
    });
    return seen;
  }

  #describe(name) {
    const [all, ready] = [isLive, isReady].map((test) => JSON.stringify(this.counts(name, test)));
    return `${name} has the pods ${all}, of which ${ready} are ready`;
  }

  #isUp(member) {
    return this.watcher.pods.get(member).isCurrent;
  }

  #members() {
    return this.lab.members.filter((member) => this.#isUp(member));
  }

  #isHere({ metadata }) {
    return metadata.namespace === this.namespace;
  }

  #here(manifest) {
    return { ...manifest, metadata: { ...manifest.metadata, namespace: this.namespace } };
  }
}
