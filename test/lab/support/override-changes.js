// Changes to what each member gets: every overrider, their order, and their failures.
import * as written from './written.js';

const { DEPLOYMENTS, byName, deployment, duplicated, override, policy, rule, weighted } = written;

const CONTAINER = '/spec/template/spec/containers/0';
const MISSING_PARENT = { plaintext: [{ path: '/spec/nowhere/x', operator: 'add', value: 1 }] };

const image = (component, value) => ({
  imageOverrider: [{ component, operator: 'replace', value }],
});

export const OVERRIDE_CHANGES = {
  async 'pod-overriders'(run, [a, b, c], random) {
    const edit = (operator, value) => [{ containerName: 'app', operator, value }];
    const local = override(
      'local',
      DEPLOYMENTS,
      rule([a], image('Registry', `mirror${random.between(1, 9)}.example`)),
      rule([a, b], {
        commandOverrider: edit('add', ['--fast']),
        argsOverrider: edit('remove', ['-v']),
      }),
    );
    await run.open(policy('main', DEPLOYMENTS, duplicated([a, b, c])));
    await run.change({ apply: [deployment('web', 1, { command: ['app'], args: ['-v', '-q'] })] });
    await run.change({ apply: [local] });
    await run.change({ remove: [local] });
  },

  async 'other-overriders'(run, [a, b], random) {
    const metadata = rule([a], {
      labelsOverrider: [{ operator: 'add', value: { site: a } }],
      annotationsOverrider: [{ operator: 'add', value: { owner: 'shop' } }],
    });
    const plaintext = [
      { path: '/spec/replicas', operator: 'replace', value: random.between(3, 4) },
      { path: `${CONTAINER}/env`, operator: 'add', value: [{ name: 'SITE', value: b }] },
    ];
    await run.open(policy('main', DEPLOYMENTS, weighted([a, b])));
    await run.change({ apply: [deployment('web', 3)] });
    await run.change({
      apply: [override('local', DEPLOYMENTS, metadata, rule([b], { plaintext }))],
    });
  },

  async 'field-overrider'(run, [a, b], random) {
    const settings = written.configMap('settings', {
      'app.json': '{ "pool": { "size": 1 }, "banner": "<b>" }',
      'app.yaml': '# Tuned.\npool:\n  size: 1\nhosts:\n  - "one"\n',
    });
    const patch = [{ subPath: '/pool/size', operator: 'replace', value: random.between(2, 99) }];
    const fieldOverrider = [
      { fieldPath: '/data/app.json', json: patch },
      { fieldPath: '/data/app.yaml', yaml: patch },
    ];
    await run.open(policy('main', byName(settings), duplicated([a, b])));
    await run.change({ apply: [settings] });
    await run.change({
      apply: [override('pool', byName(settings), rule([a], { fieldOverrider }))],
    });
  },

  async 'override-order'(run, [a, b]) {
    const everywhere = override('base', DEPLOYMENTS, rule([a, b], image('Tag', 'base')));
    await run.open(
      policy('main', DEPLOYMENTS, duplicated([a, b])),
      override('local', DEPLOYMENTS, rule([a], image('Tag', 'local'))),
    );
    await run.change({ apply: [deployment('web', 1)] });
    await run.change({ apply: [written.clusterWide(run.namespace, everywhere)] });
  },

  async 'failing-override'(run, [a, b, c]) {
    const dangers = ['OverrideFailed'];
    const broken = override('broken', DEPLOYMENTS, rule([a, c], MISSING_PARENT));
    await run.open(policy('main', DEPLOYMENTS, duplicated([a, b])));
    await run.change({ apply: [deployment('web', 1)] });
    await run.change({ apply: [broken], dangers });
    await run.change({ apply: [deployment('web', 1, { image: 'app:2' })], dangers });
    await run.change({
      apply: [policy('main', DEPLOYMENTS, duplicated([c]))],
      dangers: ['NowhereToRun', ...dangers],
    });
    await run.change({ remove: [broken] });
  },
};
