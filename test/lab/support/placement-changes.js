// Changes to where workloads run, and which policy says so. Each story gets the members shuffled.
import * as written from './written.js';

const { DEPLOYMENTS, byName, deployment, duplicated, labelled, policy, weighted } = written;

const inTier = (tier) => ({ ...DEPLOYMENTS, labelSelector: { matchLabels: { tier } } });

export const PLACEMENT_CHANGES = {
  async placement(run, [a, b, c], random) {
    await run.open(policy('main', DEPLOYMENTS, weighted([a, b])));
    await run.change({ apply: [deployment('web', random.between(3, 7))] });
    await run.change({ apply: [policy('main', DEPLOYMENTS, weighted([c, b, a]))] });
    await run.change({ apply: [policy('main', DEPLOYMENTS, duplicated([a, c]))] });
  },

  async scaling(run, members, random) {
    await run.open(policy('main', DEPLOYMENTS, weighted(members)));
    await run.change({ apply: [deployment('web', random.between(1, 3))] });
    await run.change({ apply: [deployment('web', random.between(5, 8))] });
    await run.change({ apply: [deployment('web', 0)] });
  },

  async image(run, [a, b], random) {
    const replicas = random.between(1, 2);
    const web = deployment('web', replicas, { image: `app:${random.between(2, 99)}` });
    await run.open(policy('main', DEPLOYMENTS, duplicated([a, b])));
    await run.change({ apply: [deployment('web', replicas), deployment('api', 1)] });
    await run.change({ apply: [web, deployment('api', 1)] });
    await run.change({ apply: [labelled(web, { team: 'shop' })] });
    await run.change({ remove: [web] });
  },

  async 'no-successor'(run, [a, b]) {
    const main = policy('main', DEPLOYMENTS, duplicated([a, b]));
    await run.open(main);
    await run.change({ apply: [deployment('web', 1)] });
    await run.change({ remove: [main], surprises: ['Frozen'] });
    await run.change({ apply: [deployment('web', 2, { image: 'app:2' })], surprises: ['Frozen'] });
    await run.change({ apply: [main] });
  },

  async successor(run, [a, b, c]) {
    const main = policy('main', DEPLOYMENTS, duplicated([a, b]));
    await run.open(main);
    await run.change({ apply: [deployment('web', 1)] });
    const fallback = policy('fallback', DEPLOYMENTS, duplicated([b, c]), { priority: 9 });
    await run.change({ apply: [written.clusterWide(run.namespace, fallback)] });
    await run.change({ remove: [main] });
  },

  async relabelling(run, [a, b, c]) {
    const web = (tier, image) => labelled(deployment('web', 1, { image }), { tier });
    await run.open(
      policy('gold', inTier('gold'), duplicated([a])),
      policy('silver', inTier('silver'), duplicated([a, b])),
    );
    await run.change({ apply: [web('gold', 'app:1')] });
    await run.change({ apply: [web('silver', 'app:2')], surprises: ['Frozen'] });
    await run.change({ apply: [policy('gold', inTier('gold'), duplicated([c]))] });
  },

  async 'standing-claim'(run, [a, b]) {
    const web = deployment('web', 1);
    await run.open(policy('main', DEPLOYMENTS, duplicated([a])));
    await run.change({ apply: [web] });
    const better = policy('better', byName(web), duplicated([b]), { priority: 5 });
    await run.change({ apply: [better], surprises: ['StandingClaim'] });
  },

  async lazy(run, [a, b, c]) {
    const lazy = (names) =>
      policy('main', DEPLOYMENTS, duplicated(names), { activationPreference: 'Lazy' });
    await run.open(lazy([a, b]));
    await run.change({ apply: [deployment('web', 1)] });
    await run.change({ apply: [lazy([b, c])], surprises: ['Lazy'] });
    await run.change({ apply: [deployment('web', 2)] });
  },

  async suspension(run, [a, b]) {
    const main = (suspension) => policy('main', DEPLOYMENTS, duplicated([a, b]), { suspension });
    await run.open(main());
    await run.change({ apply: [deployment('web', 1)] });
    await run.change({ apply: [main({ dispatchingOnClusters: { clusterNames: [a] } })] });
    await run.change({ apply: [deployment('web', 1, { image: 'app:2' })] });
    await run.change({ apply: [main()] });
  },
};
