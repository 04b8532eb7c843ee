// A workload that is changed again and again, and what its members must run after each change.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasCondition } from '../../../scripts/lab/api.ts';
import { object, policy } from './objects.js';
import { imageOverride } from './overrides.js';
import { launch } from './plugin.js';
import { CONFIG, configMap, deployment, duplicated, evenly, statefulSet } from './workloads.js';

const PLACEMENTS = [
  ['member1', 'member2'],
  ['member1', 'member3'],
  ['member1', 'member2', 'member3'],
  ['member1'],
];

const absentIf404 = (error) => assert.equal(error.status, 404);

/** Each change gives the arguments of the `wait` that should follow it. */
export class Subject {
  #serial = 0;
  #policy;

  constructor(site, { kind, isDivided }) {
    this.site = site;
    this.api = site.lab.api();
    this.kind = kind;
    this.place = isDivided ? evenly : duplicated;
    this.isDivided = isDivided;
  }

  async create() {
    this.name = `app${++this.#serial}`;
    Object.assign(this, { replicas: 3, image: 'app:1', members: PLACEMENTS[0], level: '1' });
    this.overridden = undefined;
    this.workload =
      this.kind === 'Deployment' ? deployment(this.name, 3, CONFIG) : statefulSet(this.name, 3);
    this.#policy = this.#newPolicy();
    const items = [this.#policy, configMap(), this.workload].map((each) => ({
      ...each,
      metadata: { name: each.metadata.name },
    }));
    const file = path.join(this.site.lab.directory, `${this.site.namespace}.json`);
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    await this.site.create(...items);
    return `-f ${file}`;
  }

  async delete() {
    const override = this.overridden ? [this.#override()] : [];
    for (const each of [this.workload, configMap(), this.#policy, ...override]) {
      await this.api.delete(this.site.pathOf(each));
    }
    this.members = [];
    return `${this.#reference} configmap/${CONFIG} --for deleted`;
  }

  setImage() {
    this.image = `app:${++this.#serial}`;
    const containers = [{ name: 'app', image: this.image }];
    return this.#patch(this.workload, { spec: { template: { spec: { containers } } } });
  }

  scaleUp = () => this.#patch(this.workload, { spec: { replicas: (this.replicas += 2) } });
  scaleDown = () => this.#patch(this.workload, { spec: { replicas: (this.replicas -= 1) } });

  editPlacement(random) {
    this.#chooseMembers(random);
    return this.#patch(this.#policy, { spec: { placement: this.place(...this.members) } });
  }

  async swapPolicy(random) {
    const old = this.#policy;
    this.#chooseMembers(random);
    this.#policy = this.#newPolicy();
    await this.site.create(this.#policy);
    await this.api.delete(this.site.pathOf(old));
    return this.#reference;
  }

  async addOverride() {
    this.overridden = `local:${++this.#serial}`;
    await this.site.create(this.#override());
    return this.#reference;
  }

  editOverride() {
    this.overridden = `local:${++this.#serial}`;
    return this.#patch(this.#override(), { spec: this.#override().spec });
  }

  async deleteOverride() {
    await this.api.delete(this.site.pathOf(this.#override()));
    this.overridden = undefined;
    return this.#reference;
  }

  async editConfigMap() {
    this.level = String(++this.#serial);
    await this.#patch(configMap(), { data: { level: this.level } });
    return `configmap/${CONFIG}`;
  }

  wait(line) {
    return launch(this.site.lab, `wait ${line} -n ${this.site.namespace}`).ended;
  }

  /** Reads the members once, with no retry: whatever is missing now, `wait` did not wait for. */
  async assertArrived(line) {
    const copies = await Promise.all(this.site.lab.members.map((each) => this.#copyOn(each)));
    const isAboutConfig = line.includes(CONFIG) || line.startsWith('-f');
    for (const { member, workload, config, pods } of copies) {
      const isTarget = this.members.includes(member);
      if (isAboutConfig) {
        assert.equal(config?.data.level, isTarget ? this.level : undefined, member);
      }
      if (!isTarget) assert.equal(workload, undefined, `${member} still has it`);
      if (!workload) continue;
      const image = (member === 'member1' && this.overridden) || this.image;
      const running = pods.map((pod) => [pod.spec.containers[0].image, hasCondition(pod, 'Ready')]);
      const wanted = Array.from({ length: workload.spec.replicas }, () => [image, true]);
      assert.deepEqual(running, wanted, `the pods of ${member}`);
    }
    const total = copies.reduce((sum, { workload }) => sum + (workload?.spec.replicas ?? 0), 0);
    const wholes = this.isDivided ? Math.min(this.members.length, 1) : this.members.length;
    assert.equal(total, this.replicas * wholes, 'the replicas in all members');
  }

  async #copyOn(member) {
    const api = this.site.lab.api(member);
    const pods = this.site.pathOf(object('v1', 'Pod', `?labelSelector=app=${this.name}`));
    const [workload, config, all] = await Promise.all([
      api.get(this.site.pathOf(this.workload)).catch(absentIf404),
      api.get(this.site.pathOf(configMap())).catch(absentIf404),
      api.list(pods),
    ]);
    return { member, workload, config, pods: all.filter((p) => !p.metadata.deletionTimestamp) };
  }

  get #reference() {
    return `${this.kind.toLowerCase()}/${this.name}`;
  }

  #chooseMembers(random) {
    const others = PLACEMENTS.filter((each) => each !== this.members);
    this.members = others[Math.floor(random() * others.length)];
  }

  #newPolicy() {
    const selector = { apiVersion: 'apps/v1', kind: this.kind, name: this.name };
    const resourceSelectors = [selector, { apiVersion: 'v1', kind: 'ConfigMap', name: CONFIG }];
    const spec = { resourceSelectors, placement: this.place(...this.members) };
    return policy(`policy${++this.#serial}`, selector, spec);
  }

  #override() {
    return imageOverride(this.workload, 'member1', this.overridden);
  }

  async #patch(manifest, changes) {
    await this.api.patch(this.site.pathOf(manifest), changes);
    return this.#reference;
  }
}
