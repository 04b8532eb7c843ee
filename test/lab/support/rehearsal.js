// Plans each change with the binary, applies it with kubectl, and waits for what the plan said.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { collectionOf } from '../../../scripts/lab/api.ts';
import { findKubectl } from '../../../scripts/lab/programs.ts';
import { eventually } from './eventually.js';
import { readHoldings } from './holdings.js';
import { isObserved, propagated } from './objects.js';
import { checkMembers } from './plan-checks.js';
import { execute, plugin } from './plugin.js';

const isTemplate = ({ apiVersion, kind }) =>
  !apiVersion.includes('karmada.io') && kind !== 'Namespace';

const reasonsOf = (findings) => [...new Set(findings.map(({ reason }) => reason))];

export class Rehearsal {
  /** How many changes have come out as planned. */
  count = 0;
  #types = new Map();
  #markers = 0;
  #last;

  constructor(lab, namespace) {
    this.lab = lab;
    this.namespace = namespace;
  }

  /** These are not planned. They are there before any workload, so that nothing races. */
  async open(...policies) {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.namespace } };
    await this.kubectl('apply', '-f', this.#write('open', [namespace, ...policies]));
    await this.#passMarker();
  }

  /** `dangers` are all the reasons that the plan must give, and `surprises` some of them. */
  async change({ apply = [], remove = [], dangers = [], surprises = [] }) {
    for (const { apiVersion, kind } of apply.filter(isTemplate)) {
      this.#types.set(kind, { apiVersion, kind });
    }
    const applied = apply.length > 0 && this.#write(`${this.count}-apply`, apply);
    const deleted = remove.length > 0 && this.#write(`${this.count}-delete`, remove);
    const flags = [applied && `-f ${applied}`, deleted && `--delete ${deleted}`].filter(Boolean);
    const before = await this.#holdings();
    const plan = await this.plan(flags.join(' '));

    if (applied) await this.kubectl('apply', '-f', applied);
    if (deleted) await this.kubectl('delete', '-f', deleted);
    await eventually(() => this.#checkControlPlane(plan));
    await this.#passMarker();
    this.#last = async () => checkMembers(plan, before, await this.#holdings());
    await eventually(this.#last);

    const resumes = ({ members }) => members.some(({ dispatching }) => dispatching === 'resumed');
    assert.deepEqual(
      plan.items.filter((item) => !item.exact && !resumes(item)),
      [],
    );
    // A dip is a matter of timing, which is not watched here.
    assert.deepEqual(
      reasonsOf(plan.dangers).filter((reason) => reason !== 'Dip'),
      dangers,
    );
    for (const reason of surprises) assert.ok(reasonsOf(plan.surprises).includes(reason), reason);
    this.count += 1;
    return plan;
  }

  /** For a change that is not exact, or not namespaced. It gives a check that the loss has come. */
  async risk(apply, member) {
    const file = this.#write(`${this.count}-apply`, apply);
    const { dangers } = await this.plan(`-f ${file}`);
    const losses = dangers.filter(({ reason }) => reason === 'DeletesData');
    assert.match(losses.map(({ message }) => message).join(), new RegExp(member));
    const claimsOn = async () =>
      (await this.#holdings()).claims.filter(({ cluster }) => cluster === member).length;
    const before = await claimsOn();
    await this.kubectl('apply', '-f', file);
    this.#last = undefined;
    return async () => assert.ok((await claimsOn()) < before, `${member} has lost no claim`);
  }

  /** The members must still be as the last plan said, with no time allowed. */
  async recheck() {
    await this.#last?.();
  }

  async plan(flags) {
    const line = `plan ${flags} -n ${this.namespace} --all --show-secrets -o json`;
    const text = await plugin(this.lab, line);
    writeFileSync(this.#file(`${this.count}-plan`), text);
    const plan = JSON.parse(text);
    const items = plan.items.filter(({ workload }) => workload.namespace === this.namespace);
    return { ...plan, items };
  }

  async kubectl(...args) {
    const env = { HOME: path.join(this.lab.directory, 'cache'), KUBECONFIG: this.lab.kubeconfig };
    const line = [...args, '-n', this.namespace];
    const { code, stderr } = await execute(findKubectl(process.env), line, env);
    assert.equal(code, 0, `kubectl ${line.join(' ')}: ${stderr}`);
  }

  #holdings() {
    return readHoldings(this.lab, this.namespace, [...this.#types.values()]);
  }

  /** Beside the logs, which a failed run keeps. */
  #file(name) {
    return path.join(this.lab.directory, 'log', `${this.namespace}-${name}.json`);
  }

  #write(name, items) {
    writeFileSync(this.#file(name), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    return this.#file(name);
  }

  /** The next plan starts from claims and bindings, so they must have settled too. */
  async #checkControlPlane({ items }) {
    const bindings = await this.lab
      .api()
      .list(`/apis/work.karmada.io/v1alpha2/namespaces/${this.namespace}/resourcebindings`);
    for (const { workload, policy, after, unschedulable } of items) {
      const binding = bindings.find(
        ({ spec: { resource } }) =>
          resource.kind === workload.kind && resource.name === workload.name,
      );
      const { clusters = [], requiredBy = [] } = binding?.spec ?? {};
      const targets = [...clusters, ...requiredBy.flatMap((parent) => parent.clusters ?? [])];
      const namesOf = (list) => new Set(list.map(({ name }) => name));
      assert.deepEqual(namesOf(targets), namesOf(after), workload.name);
      if (!binding) continue;
      const { annotations = {} } = binding.metadata;
      const holder =
        annotations['propagationpolicy.karmada.io/name'] ??
        annotations['clusterpropagationpolicy.karmada.io/name'];
      assert.equal(holder, policy.after?.name);
      if (holder && !unschedulable) assert.ok(isObserved(binding), `${workload.name} is queued`);
    }
  }

  /**
   * "Nothing happens" cannot be waited for. A marker that is created after the change goes through
   * the same queues, so once every member has it, Karmada has had its turn.
   */
  async #passMarker() {
    const api = this.lab.api();
    const name = `marker-${this.namespace}-${this.#markers++}`;
    const marker = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, namespace: 'default' },
    };
    await api.create(...propagated(marker, this.lab.members));
    for (const member of this.lab.members) {
      await eventually(() => this.lab.api(member).get(`${collectionOf(marker)}/${name}`));
    }
  }
}
