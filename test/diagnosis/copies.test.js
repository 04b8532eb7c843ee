// From a binding's clusters to the copies that run there.
import { testDiagnoses } from '../support/diagnoses.js';
import { override, patch, policy } from '../support/plans.js';
import {
  BOTH,
  IMAGE,
  manifestOf,
  rolledOut,
  TEMPLATE_GENERATION,
  WEB,
  WEB_POLICY,
} from '../support/running.js';

const onMember2 = (overriders) =>
  override('tune', [WEB], overriders, { clusterNames: ['member2'] });
const MIRROR = onMember2(patch('replace', IMAGE, 'mirror/nginx:1.0'));
const BAD_PATH = onMember2(patch('replace', '/spec/no/such', 1));
const HELD = policy('web', [WEB], BOTH, {
  suspension: { dispatchingOnClusters: { clusterNames: ['member2'] } },
});
const BEHIND = { state: 'Progressing', problems: ['Behind member2'] };

/** A new image, which has reached the Works of `rendered` and runs in `arrived`. */
function newImage(scene, { rendered, arrived }) {
  const setImage = ({ spec }) => (spec.template.spec.containers[0].image = 'nginx:2.0');
  setImage(scene.get('Deployment'));
  scene.get('Deployment').metadata.generation = 2;
  for (const manifest of rendered.map((cluster) => manifestOf(scene.work(cluster)))) {
    setImage(manifest);
    manifest.metadata.annotations[TEMPLATE_GENERATION] = '2';
  }
  for (const cluster of arrived) scene.report(cluster).status = rolledOut(2, 2);
}

const reporting = (fields) => (scene) => Object.assign(scene.report('member2').status, fields);

/** What Karmada collects where no pod has been replaced: it leaves zeros out. */
const stoppedBy = (settings) => ({
  given: [{ ...WEB, spec: { ...WEB.spec, ...settings } }, WEB_POLICY],
  edit(scene) {
    scene.report('member2').health = 'Unhealthy';
    delete scene.report('member2').status.updatedReplicas;
  },
  state: 'Progressing',
  problems: ['Suspended member2'],
});

const RENAMED = { state: 'Failed', problems: ['OverrideFailed'] };

testDiagnoses({
  'an override that changes the name': {
    ...RENAMED,
    given: [WEB, WEB_POLICY, onMember2(patch('replace', '/metadata/name', 'web-eu'))],
    says: /renamed it to Deployment default\/web-eu on member2, .* status for any member/,
  },
  'an override that changes the namespace, beside the Work from before': {
    ...RENAMED,
    given: [WEB, WEB_POLICY, onMember2(patch('replace', '/metadata/namespace', 'eu'))],
    edit: (scene) => (manifestOf(scene.work('member2')).metadata.namespace = 'default'),
    says: /renamed it to Deployment eu\/web on member2/,
  },
  'a renamed Work whose override is gone': {
    ...RENAMED,
    edit: (scene) => (manifestOf(scene.work('member2')).metadata.name = 'web-eu'),
    says: /delete the Work of the renamed copy/,
  },
  'a paused rollout': { ...stoppedBy({ paused: true }), says: /2 old replicas, since .* paused/ },
  'a rollout on deletion': {
    ...stoppedBy({ updateStrategy: { type: 'OnDelete' } }),
    says: /OnDelete/,
  },
  'a rollout that has reached its partition': {
    ...stoppedBy({ updateStrategy: { rollingUpdate: { partition: 2 } } }),
    says: /partition is 2/,
  },
  'a rollout that is short of its partition': {
    ...stoppedBy({ updateStrategy: { rollingUpdate: { partition: 1 } } }),
    problems: ['Unhealthy member2'],
    says: /still runs 2 old replicas/,
  },
  'a pause with nothing to roll out': {
    given: stoppedBy({ paused: true }).given,
    state: 'Ready',
  },
  'without Works, an eviction whose old copy is gone': {
    edit(scene) {
      const { spec, status } = scene.binding();
      spec.gracefulEvictionTasks = [
        { fromCluster: spec.clusters.pop().name, reason: 'Drain', producer: 'me' },
      ];
      status.aggregatedStatus.pop();
      scene.remove(...scene.works());
    },
    state: 'Ready',
  },
  'an override with a bad path, before any Work': {
    given: [WEB, WEB_POLICY, BAD_PATH],
    state: 'Failed',
    problems: ['OverrideFailed member2'],
    says: /gets nothing.*tune.*\/spec\/no\/such/,
    counts: '2/4',
  },
  'the same, over a Work that looks healthy': {
    edit: (scene) => scene.add(BAD_PATH),
    state: 'Failed',
    problems: ['OverrideFailed member2'],
    says: /keeps its old manifest/,
  },
  'a name that is taken in a member': {
    edit: (scene) => scene.refuse('member2', 'web already exists'),
    state: 'Failed',
    problems: ['ApplyFailed member2'],
    says: /already exists[^]*conflictResolution: Overwrite/,
    counts: '2/4',
  },
  'a refused update of a copy that Karmada manages': {
    edit(scene) {
      const { status } = scene.report('member2');
      scene.refuse('member2', 'Failed to apply all manifests (0/1): the field is immutable');
      scene.report('member2').status = status;
    },
    state: 'Failed',
    problems: ['ApplyFailed member2'],
    says: /apply it: the field is immutable/,
    omits: /Overwrite/,
  },
  'an override that makes the replicas negative': {
    edit: (scene) => scene.add(onMember2(patch('replace', '/spec/replicas', -3))),
    state: 'Progressing',
    problems: ['Behind member2', 'Behind member2'],
    counts: '2/2',
  },
  'a refusal that only the Work has so far': {
    edit(scene) {
      const before = { ...scene.report('member2') };
      scene.refuse('member2', 'denied');
      Object.assign(scene.report('member2'), before, { appliedMessage: undefined });
    },
    state: 'Failed',
    problems: ['ApplyFailed member2'],
  },
  'a dead member, whose last report was good': {
    edit: (scene) => scene.takeDown('member2'),
    state: 'Unknown',
    problems: ['ClusterNotReady member2'],
    counts: '2/4',
  },
  'a dead member and a refusal': {
    edit(scene) {
      scene.takeDown('member1');
      scene.refuse('member2', 'denied');
    },
    state: 'Failed',
    problems: ['ApplyFailed member2', 'ClusterNotReady member1'],
  },
  'pods that are not ready': {
    edit: (scene) => scene.sicken('member2'),
    state: 'Progressing',
    problems: ['Unhealthy member2'],
    counts: '2/4',
  },
  'a Work that is missing': { edit: (scene) => scene.remove(scene.work('member2')), ...BEHIND },
  'a Work with the old image': {
    edit: (scene) => newImage(scene, { rendered: ['member1'], arrived: ['member1'] }),
    ...BEHIND,
    says: /image/,
  },
  'a member that is Healthy on the old image': {
    edit: (scene) => newImage(scene, { rendered: ['member1', 'member2'], arrived: ['member1'] }),
    ...BEHIND,
  },
  'an override that its Work lacks': { edit: (scene) => scene.add(MIRROR), ...BEHIND },
  'a deleted override that its Work still has': {
    given: [WEB, WEB_POLICY, MIRROR],
    edit: (scene) => scene.remove(scene.get('OverridePolicy', 'tune')),
    ...BEHIND,
  },
  'a version that the member has not observed': { edit: reporting({ generation: 2 }), ...BEHIND },
  'old pods that make up the number': {
    edit: reporting({ replicas: 3, updatedReplicas: 1 }),
    ...BEHIND,
    says: /2 old replicas/,
  },
  'Healthy for a smaller share': { edit: reporting(rolledOut(1)), ...BEHIND, counts: '3/4' },
  'suspended dispatching, with a change held back': {
    given: [WEB, HELD],
    edit: (scene) => newImage(scene, { rendered: ['member1', 'member2'], arrived: ['member1'] }),
    state: 'Progressing',
    problems: ['Suspended member2'],
  },
  'suspended dispatching, with nothing held back': {
    given: [WEB, HELD],
    state: 'Ready',
    problems: ['Suspended member2'],
  },
  'a Work that stays suspended after its hold is gone': {
    given: [WEB, HELD],
    edit(scene) {
      delete scene.binding().spec.suspension;
      delete scene.get('PropagationPolicy').spec.suspension;
    },
    state: 'Progressing',
    problems: ['Moving member2'],
    says: /binding no longer asks for that[^]*kubectl annotate/,
  },
  'an old copy that is still being deleted': {
    edit: (scene) => scene.binding().spec.clusters.pop(),
    state: 'Progressing',
    problems: ['Moving member2'],
    counts: '2/2',
  },
  'an old copy on a dead member': {
    edit(scene) {
      scene.binding().spec.clusters.pop();
      scene.takeDown('member2');
    },
    state: 'Ready',
    problems: ['OldCopy member2'],
  },

  'a new image that runs everywhere': {
    edit(scene) {
      const both = ['member1', 'member2'];
      newImage(scene, { rendered: both, arrived: both });
    },
    state: 'Ready',
  },
  'an override that has arrived': { given: [WEB, WEB_POLICY, MIRROR], state: 'Ready' },
  'an override of the replicas': {
    given: [WEB, WEB_POLICY, onMember2(patch('replace', '/spec/replicas', 1))],
    state: 'Ready',
    counts: '3/3',
  },
  'a bad override for a cluster that it is not on': {
    edit: (scene) =>
      scene.add(override('tune', [WEB], patch('remove', '/no'), { clusterNames: ['member3'] })),
    state: 'Ready',
  },
  'a dead member that it is not on': { edit: (scene) => scene.takeDown('member3'), state: 'Ready' },
});
