// From a template to its binding.
import { testDiagnoses } from '../support/diagnoses.js';
import { clusterWide, customization, on, policy } from '../support/plans.js';
import { BOTH, inNamespace, WEB, WEB_POLICY } from '../support/running.js';

const selecting = (selector, spec) =>
  policy('web', [], BOTH, {
    resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment', ...selector }],
    ...spec,
  });
const BY_LABEL = selecting({ labelSelector: { matchLabels: { app: 'web' } } });
const UNPROPAGATED = { state: 'NotPropagated', problems: ['NoPolicy'] };

const movePolicy = (scene) => (scene.get('PropagationPolicy').spec.placement = on('member3'));

testDiagnoses({
  'no policy at all': { given: [WEB], ...UNPROPAGATED, counts: '0/2' },
  'a misspelt name': {
    given: [WEB, selecting({ name: 'wbe' })],
    ...UNPROPAGATED,
    says: /PropagationPolicy default\/web selects the name wbe/,
  },
  'a label that differs': {
    given: [WEB, selecting({ labelSelector: { matchLabels: { app: 'webb' } } })],
    ...UNPROPAGATED,
    says: /app=webb.*app=web\b/,
  },
  'a policy in another namespace': {
    given: [WEB, inNamespace('shop', WEB_POLICY)],
    ...UNPROPAGATED,
    says: /shop\/web selects only in the namespace shop/,
  },
  'a policy in another namespace, which has a workload of that name too': {
    given: [WEB, inNamespace('shop', WEB), inNamespace('shop', WEB_POLICY)],
    ...UNPROPAGATED,
    omits: /shop/,
  },
  'a deleted policy, whose copies look healthy': {
    edit(scene) {
      scene.remove(scene.get('PropagationPolicy'));
      scene.add(inNamespace('shop', WEB_POLICY));
      for (const { metadata } of [scene.get('Deployment'), scene.binding()]) {
        delete metadata.labels['propagationpolicy.karmada.io/permanent-id'];
        metadata.annotations = {};
      }
    },
    ...UNPROPAGATED,
    says: /old copies run on/,
    omits: /shop/,
    counts: '4/4',
  },
  'a label edited so that its policy no longer matches': {
    given: [WEB, BY_LABEL],
    edit: (scene) => (scene.get('Deployment').metadata.labels.app = 'shop'),
    state: 'NotPropagated',
    problems: ['StaleClaim'],
    says: /no longer matches/,
  },
  'a policy that has not claimed it yet': {
    given: [WEB],
    edit: (scene) => scene.add(WEB_POLICY),
    state: 'Progressing',
    problems: ['Behind'],
  },
  "a policy's edit that its binding lacks": {
    edit: movePolicy,
    state: 'Progressing',
    problems: ['Behind'],
  },
  'the same under a Lazy policy': {
    given: [WEB, policy('web', [WEB], BOTH, { activationPreference: 'Lazy' })],
    edit: movePolicy,
    state: 'Progressing',
    problems: ['Lazy'],
    says: /any edit of the workload/,
  },
  'a scaling that its binding lacks': {
    edit: (scene) => (scene.get('Deployment').spec.replicas = 5),
    state: 'Progressing',
    problems: ['Behind'],
    says: /5 replicas, and its binding still has 2/,
  },
  'a policy that waits for an override policy': {
    given: [WEB, policy('web', [WEB], BOTH, { dependentOverrides: ['mirror'] })],
    ...UNPROPAGATED,
    says: /waits for the override policy mirror/,
  },
  'an override policy that has gone since': {
    edit: (scene) => (scene.get('PropagationPolicy').spec.dependentOverrides = ['mirror']),
    state: 'Ready',
    problems: ['MissingOverride'],
  },
  'a replica rule that fails': {
    edit(scene) {
      const replicaResource = 'function GetReplicas(obj) return obj.no.such end';
      scene.objects.push(customization('broken', WEB, { replicaResource }));
    },
    state: 'Failed',
    problems: ['RuleFailed'],
  },

  'a policy that selects by name': { state: 'Ready', counts: '4/4' },
  'a policy that selects by label': { given: [WEB, BY_LABEL], state: 'Ready' },
  'a cluster-wide policy': { given: [WEB, clusterWide(WEB_POLICY)], state: 'Ready' },
  'a Lazy policy with nothing pending': {
    given: [WEB, policy('web', [WEB], BOTH, { activationPreference: 'Lazy' })],
    state: 'Ready',
  },
  'a later policy of higher priority, which does not preempt': {
    edit: (scene) => scene.add(policy('urgent', [WEB], on('member3'), { priority: 7 })),
    state: 'Ready',
  },
});
