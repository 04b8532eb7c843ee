// Ordinary mistakes. Each plants itself around one object named `web`, and says what must be named.
import { CLUSTERS, namespace } from '../../../scripts/lab/manifests.ts';
import { service, widget } from './kinds.js';
import { policy } from './objects.js';
import { override } from './overrides.js';
import { CONFIG, deployment, duplicated } from './workloads.js';

const BOTH = duplicated('member1', 'member2');
const web = (...mounts) => deployment('web', 2, ...mounts);
const selecting = (name) =>
  policy('spread', { apiVersion: 'apps/v1', kind: 'Deployment', name }, { placement: BOTH });

export const startWeb = (site) => site.start(web(), BOTH, { member1: 2, member2: 2 });

export function setImage(site, image) {
  const spec = { template: { spec: { containers: [{ name: 'app', image }] } } };
  return site.lab.api().patch(site.pathOf(web()), { spec });
}

/** By namespace. `words` are names, or the words of a member, that lead to the mend. */
export const MISTAKES = {
  misspelt: {
    title: 'a misspelt selector',
    plant: (site) => site.create(selecting('wbe'), web()),
    expected: { state: 'NotPropagated', reason: 'NoPolicy', words: ['spread', 'wbe'] },
  },
  misplaced: {
    title: 'a policy in the wrong namespace',
    async plant(site) {
      const stray = { ...selecting('web'), metadata: { name: 'stray', namespace: 'elsewhere' } };
      await site.lab.api().create(namespace('elsewhere'), stray);
      await site.create(web());
    },
    expected: { state: 'NotPropagated', reason: 'NoPolicy', words: ['elsewhere/stray'] },
  },
  orphaned: {
    title: 'a deleted policy',
    async plant(site) {
      await startWeb(site);
      await site.lab.api().delete(site.pathOf(policy('web')));
    },
    expected: { state: 'NotPropagated', reason: 'NoPolicy', words: ['member1', 'member2'] },
  },
  mislabelled: {
    title: 'a wrong cluster label',
    async plant(site) {
      for (const [member, env] of Object.entries({ member1: 'prod', member2: 'prd' })) {
        await site.lab.api().patch(`${CLUSTERS}/${member}`, { metadata: { labels: { env } } });
      }
      const labelSelector = { matchLabels: { env: 'prod' } };
      await site.propagate(web(), { clusterAffinity: { labelSelector } });
    },
    expected: { state: 'Ready', reason: 'ClusterLeftOut', cluster: 'member2', words: ['env=prd'] },
  },
  undefined: {
    title: 'a CRD missing on a member',
    type: 'widget',
    plant: (site) => site.propagate(widget('web'), BOTH),
    expected: { state: 'Ready', reason: 'MissingAPI', cluster: 'member2', words: ['Widget'] },
  },
  taken: {
    title: 'a name already taken on a member',
    async plant(site) {
      await site.createIn('member2', web());
      await site.propagate(web(), BOTH);
    },
    expected: { state: 'Failed', reason: 'ApplyFailed', cluster: 'member2', words: ['exists'] },
  },
  clash: {
    title: 'a NodePort clash',
    type: 'service',
    async plant(site) {
      await site.createIn('member2', service('other', 30080));
      await site.propagate(service('web', 30080), BOTH);
    },
    expected: { state: 'Failed', reason: 'ApplyFailed', cluster: 'member2', words: ['30080'] },
  },
  pathless: {
    title: 'an override with a bad path',
    async plant(site) {
      await site.create(override(web(), 'member2', '/spec/tempalte/spec', {}));
      await site.propagate(web(), BOTH);
    },
    expected: {
      state: 'Failed',
      reason: 'OverrideFailed',
      cluster: 'member2',
      words: ['tempalte'],
    },
  },
  unconfigured: {
    title: 'a missing ConfigMap',
    async plant(site) {
      // The lab's pods start without their volumes, as real ones would not.
      site.break('member2', 'web');
      await site.propagate(web(CONFIG), duplicated('member2'));
    },
    expected: {
      state: 'Progressing',
      reason: 'MissingDependency',
      cluster: 'member2',
      words: [CONFIG],
    },
  },
  suspended: {
    title: 'suspended dispatch',
    async plant(site) {
      await startWeb(site);
      const suspension = { dispatchingOnClusters: { clusterNames: ['member2'] } };
      await site.editPolicy('web', { suspension });
      await setImage(site, 'app:2');
    },
    expected: { state: 'Progressing', reason: 'Suspended', cluster: 'member2', words: [] },
  },
  stuck: {
    title: 'a member stuck on an old image',
    async plant(site) {
      await startWeb(site);
      await site.create(
        override(web(), 'member2', '/spec/template/spec/containers/0/name', 'Not_Valid'),
      );
      await setImage(site, 'app:2');
    },
    expected: { state: 'Failed', reason: 'ApplyFailed', cluster: 'member2', words: ['Not_Valid'] },
  },
};
