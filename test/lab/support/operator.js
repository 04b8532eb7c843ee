// Runs the plugin in one scenario's namespace, and keeps a transcript among the lab's logs.
import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { Controller, launch, rbacOf } from './plugin.js';

export class Operator {
  #stops = [];

  /** `account` gives the kubeconfig of `failover run`. */
  constructor(site, account) {
    this.site = site;
    this.account = account;
  }

  launch(line, options) {
    const { lab, namespace } = this.site;
    const { ended, kill } = launch(lab, `${line} -n ${namespace}`, options);
    this.#stops.push(kill);
    const logged = ended.then((result) => {
      const transcript = `$ kubectl karmada ${line}\n${result.output}(exit ${result.code})\n`;
      appendFileSync(path.join(lab.directory, 'log', `${namespace}.log`), transcript);
      return { ...result, transcript };
    });
    return { ended: logged, kill };
  }

  run(line, options) {
    return this.launch(line, options).ended;
  }

  /** Expects the exit code, and each of `words` in the output. */
  async exits(expected, line, words = [], options) {
    const result = await this.run(line, options);
    assert.equal(result.code, expected, `expected exit ${expected}:\n${result.transcript}`);
    for (const word of words) {
      assert.ok(result.output.includes(word), `expected "${word}":\n${result.transcript}`);
    }
    return result;
  }

  succeeds(line, ...words) {
    return this.exits(0, line, words);
  }

  fails(line, ...words) {
    return this.exits(1, line, words);
  }

  /** Expects it to fail, and to change the spec of no binding. */
  async isRefused(line, ...words) {
    const { lab, namespace } = this.site;
    const specs = async () => {
      const url = `/apis/work.karmada.io/v1alpha2/namespaces/${namespace}/resourcebindings`;
      const all = await lab.api().list(url);
      return all
        .map(({ spec }) => spec)
        .filter(({ resource }) => !resource.name.startsWith('marker-'));
    };
    const before = await specs();
    await this.fails(line, ...words);
    assert.deepEqual(await specs(), before);
  }

  /** Kills the command once `isMidway` has resolved. It must not have ended by then. */
  async killMidway(line, isMidway) {
    const { ended, kill } = this.launch(line);
    const reached = isMidway();
    // If the command ends first, that is the failure to report.
    reached.catch(() => {});
    await Promise.race([reached, ended]);
    kill();
    const { code, transcript } = await ended;
    assert.equal(code, 'SIGKILL', `it ended by itself:\n${transcript}`);
  }

  /** The workload's item in `failover status`. */
  async status(name) {
    const { stdout } = await this.succeeds('failover status -o json');
    const item = JSON.parse(stdout).items.find(({ workload }) => workload.name === name);
    assert.ok(item, `failover status leaves out ${name}`);
    return item;
  }

  async phases(name) {
    const { quarantines } = await this.status(name);
    return Object.fromEntries(quarantines.map(({ cluster, phase }) => [cluster, phase]));
  }

  /** Starts `failover run` for this namespace. Its Lease is here too, so that many can lead. */
  async startController(flags = '', { clock } = {}) {
    const { lab, namespace } = this.site;
    const kubeconfig = await this.account();
    await this.site.create(...rbacOf('failover').filter(({ kind }) => kind.startsWith('Role')));
    const line = `failover run -n ${namespace} --lease-namespace ${namespace} ${flags}`;
    const options = { kubeconfig, clock, logName: `${namespace}-controller` };
    const controller = Controller.create(lab, line.trim().split(' '), options);
    this.#stops.push(() => controller.stop('SIGKILL'));
    controller.start();
    const leases = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
    const hasLease = async () => (await lab.api().list(leases)).length > 0;
    await lab.waitFor('a Lease', [], async () => !controller.isRunning || hasLease());
    assert.ok(controller.isRunning, `${line} has exited`);
  }

  async stop() {
    await Promise.all(this.#stops.map(async (stop) => stop()));
  }
}
