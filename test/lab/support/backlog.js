// Keeps Karmada's scheduler busy with the bindings of ConfigMaps.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { eventually } from './eventually.js';
import { BINDINGS, isObserved, object, policy } from './objects.js';

export const BACKLOG = 150;

export class Backlog {
  #limit = pLimit(10);
  #triggers = 0;
  #isFed = false;

  static async create({ lab, witness }) {
    const labels = { backlog: 'true' };
    const selector = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      labelSelector: { matchLabels: labels },
    };
    const placement = { clusterAffinity: { clusterNames: [lab.members.at(-1)] } };
    const configMaps = Array.from({ length: BACKLOG }, (_, index) =>
      object('v1', 'ConfigMap', `backlog-${index}`, {}, labels),
    );
    await lab.api().create(policy('backlog', selector, { placement }), ...configMaps);
    const backlog = new Backlog(lab, witness);
    await eventually(() => assert.equal(backlog.#handled().length, BACKLOG));
    return backlog;
  }

  constructor(lab, witness) {
    this.lab = lab;
    this.witness = witness;
  }

  /** How many of them the scheduler has yet to handle. */
  get waiting() {
    return BACKLOG - this.#handled().length;
  }

  /** While `work` runs, each binding that the scheduler has handled is given to it again. */
  async during(work) {
    this.#isFed = true;
    await Promise.all([this.#feed(), work().finally(() => (this.#isFed = false))]);
  }

  async #feed() {
    while (this.#isFed) {
      await this.#limit.map(this.#handled(), (binding) => this.#trigger(binding));
      await sleep(200);
    }
  }

  #trigger({ metadata }) {
    // Any change to the spec queues a binding, so each time is a new one.
    const rescheduleTriggeredAt = new Date(++this.#triggers * 1000).toISOString();
    return this.lab
      .api()
      .patch(`${BINDINGS}/${metadata.name}`, { spec: { rescheduleTriggeredAt } });
  }

  #handled() {
    const bindings = this.witness.bindings.all();
    return bindings.filter(({ spec }) => spec.resource.kind === 'ConfigMap').filter(isObserved);
  }
}
