// Changes to dependencies and volume claims, and those that lose them.
import { eventually } from './eventually.js';
import * as written from './written.js';

const { DEPLOYMENTS, byName, claim, configMap, deployment, duplicated, mounting } = written;
const { policy, secret, statefulSet, weighted } = written;

const following = (placement) => policy('main', DEPLOYMENTS, placement, { propagateDeps: true });

export const DATA_CHANGES = {
  async dependencies(run, [a, b, c], random) {
    const settings = { configMapRef: { name: 'settings' } };
    const web = (...envFrom) => deployment('web', 1, { envFrom });
    const given = () => [
      configMap('settings', { size: `${random.between(1, 1e6)}` }),
      secret('token', { token: `${random.between(1, 1e6)}` }),
    ];
    await run.open(following(duplicated([a, b])));
    await run.change({ apply: [...given(), web(settings, { secretRef: { name: 'token' } })] });
    await run.change({ apply: given() });
    await run.change({ apply: [following(duplicated([a, b, c]))] });
    await run.change({ apply: [web(settings)] });
    await run.change({ remove: [configMap('settings')], dangers: ['LosesDependency'] });
  },

  async 'mistyped-cluster'(run, [a]) {
    await run.open(following(duplicated([a])));
    await run.change({ apply: [claim('store'), deployment('web', 1, mounting('store'))] });
    await run.change({
      apply: [following(duplicated([a.replace('member', 'membr')]))],
      dangers: ['DeletesData', 'NowhereToRun'],
      surprises: ['UnknownCluster'],
    });
  },

  async 'shared-claim'(run, [a, b]) {
    const [web, api] = ['web', 'api'].map((name) => deployment(name, 1, mounting('store')));
    await run.open(following(duplicated([a, b])));
    await run.change({ apply: [claim('store'), web, api] });
    await run.change({ remove: [api] });
    await run.change({
      apply: [deployment('web', 0, mounting('store'))],
      dangers: ['DeletesData'],
    });
  },

  async 'claim-templates'(run, [a, b], random) {
    const retention = { whenDeleted: 'Delete', whenScaled: 'Delete' };
    const cache = (replicas) => statefulSet('cache', replicas, retention);
    const db = statefulSet('db', 3, undefined);
    const main = (names) => policy('main', [byName(cache(0)), byName(db)], weighted(names));
    await run.open(main([a, b]));
    await run.change({ apply: [cache(random.between(5, 6)), db] });
    await run.change({ apply: [cache(3)], dangers: ['DeletesData'] });
    await run.change({ apply: [statefulSet('db', 3, undefined, { image: 'db:2' })] });
    await run.change({ apply: [main([b])], dangers: ['DeletesData'] });
  },

  async 'overridden-count'(run, [a], random) {
    const cache = statefulSet('cache', random.between(2, 3), { whenScaled: 'Delete' });
    const plaintext = [{ path: '/spec/replicas', operator: 'replace', value: 1 }];
    const smaller = written.override('smaller', byName(cache), written.rule([a], { plaintext }));
    await run.open(policy('main', byName(cache), duplicated([a])));
    await run.change({ apply: [cache] });
    await run.change({ apply: [smaller], dangers: ['DeletesData'] });
  },

  async 'resumed-scaling'(run, [a]) {
    const cache = (replicas) => statefulSet('cache', replicas, { whenScaled: 'Delete' });
    const main = (spec) => policy('main', byName(cache(0)), duplicated([a]), spec);
    await run.open(main());
    await run.change({ apply: [cache(3)] });
    await run.change({ apply: [main({ suspension: { dispatching: true } })] });
    // A plan of this would warn of the loss already, which comes only with the next change.
    await run.open(cache(1));
    await eventually(await run.risk([main()], a));
  },

  async 'narrowed-namespace'(run, [a, b]) {
    const selector = { apiVersion: 'v1', kind: 'Namespace', name: run.namespace };
    const placed = (names) => ({
      ...policy(run.namespace, selector, duplicated(names)),
      kind: 'ClusterPropagationPolicy',
    });
    await run.open(policy('main', byName(claim('store')), duplicated([a, b])));
    await run.change({ apply: [claim('store')] });
    await run.change({ apply: [placed([a, b])] });
    await eventually(await run.risk([placed([a])], b));
  },

  // Which controller is first decides whether the claim goes, so only the warning is checked.
  async 'racing-preservation'(run, [a, b]) {
    const main = (name, spec) => policy('main', byName(claim('store')), duplicated([name]), spec);
    await run.open(main(a, { preserveResourcesOnDeletion: true }));
    await run.change({ apply: [claim('store')] });
    await run.risk([main(b)], a);
  },

  async preserved(run, [a, b], random) {
    const objects = [written.service('web', random.between(1024, 9999)), claim('store')];
    const spec = { preserveResourcesOnDeletion: true };
    await run.open(policy('main', objects.map(byName), duplicated([a, b]), spec));
    await run.change({ apply: objects });
    await run.change({ remove: objects });
  },
};
