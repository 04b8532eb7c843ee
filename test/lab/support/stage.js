// A lab that one file's scenarios share, each in a namespace of its own.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { temporaryLab } from '../../../scripts/lab/temporary.ts';
import { eventually } from './eventually.js';
import { Operator } from './operator.js';
import { installAccount } from './plugin.js';
import { Site } from './site.js';
import { Watcher } from './watcher.js';

/** More than this at once only makes each of them wait. */
const CONCURRENCY = 10;
const TIMEOUT_MS = 360_000;

export class Stage {
  #account;

  static async open({ controllerManagerFlags, ...options } = {}) {
    const lab = await temporaryLab({
      ...options,
      controllerManagerFlags: {
        controllers: '*,-applicationFailover',
        'kube-api-qps': 200,
        'cluster-api-qps': 200,
        ...controllerManagerFlags,
      },
    });
    const stage = new Stage(lab);
    after(() => {
      stage.watcher.stop();
      return lab.down();
    });
    const mirrors = [stage.watcher.bindings, ...stage.watcher.pods.values()];
    await eventually(() => assert.ok(mirrors.every(({ isCurrent }) => isCurrent)));
    return stage;
  }

  constructor(lab) {
    this.lab = lab;
    this.watcher = new Watcher(lab);
  }

  /** Runs side by side what `define` declares with `scenario(namespace, title, body)`. */
  together(title, define) {
    describe(title, { concurrency: CONCURRENCY }, () => {
      define((namespace, name, body) => {
        this.#test(namespace, name, () => this.#enter(namespace), body);
      });
    });
  }

  /**
   * For a disruption that every namespace feels. `define` declares `scenario(namespace, title,
   * prepare, body)`, and each `prepare` has ended before `disrupt` begins.
   */
  during(title, disrupt, define) {
    describe(title, { concurrency: true }, () => {
      const preparations = [];
      define((namespace, name, prepare, body) => {
        const preparation = {
          run: async () => (preparation.actors = await this.#enter(namespace, prepare)),
        };
        preparations.push(preparation);
        this.#test(namespace, name, () => preparation.actors, body);
      });
      before(async () => {
        await Promise.all(preparations.map(({ run }) => run()));
        await disrupt();
      });
    });
  }

  #test(namespace, name, enter, body) {
    test(`${name} [${namespace}]`, { timeout: TIMEOUT_MS }, async (context) => {
      const actors = await enter();
      context.after(() => actors.user.stop());
      await body({ ...actors, note: (text) => context.diagnostic(text) });
    });
  }

  async #enter(namespace, prepare) {
    const site = new Site(this.lab, this.watcher, namespace);
    const user = new Operator(site, () => (this.#account ??= installAccount(this.lab, 'failover')));
    await site.open();
    await prepare?.({ site, user });
    return { site, user };
  }
}
