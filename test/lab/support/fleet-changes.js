// Changes that need more than a namespace: a Cluster's labels, and a custom kind with Lua.
import assert from 'node:assert/strict';
import { CLUSTERS } from '../../../scripts/lab/manifests.ts';
import { eventually } from './eventually.js';
import * as written from './written.js';

const { DEPLOYMENTS, byName, deployment, labelled, manifest, override, policy, weighted } = written;

const WIDGET = { apiVersion: 'example.com/v1', kind: 'Widget' };

const WIDGETS = manifest(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'widgets.example.com',
  {
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: {
            openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
          },
        },
      ],
    },
  },
);

const lua = (...lines) => ({ luaScript: lines.join('\n') });

const RULES = manifest('config.karmada.io/v1alpha1', 'ResourceInterpreterCustomization', 'widget', {
  spec: {
    target: WIDGET,
    customizations: {
      replicaResource: lua('function GetReplicas(widget) return widget.spec.size, nil end'),
      replicaRevision: lua(
        'function ReviseReplica(widget, size) widget.spec.size = size return widget end',
      ),
      dependencyInterpretation: lua(
        'function GetDependencies(widget)',
        '  local name, namespace = widget.spec.settings, widget.metadata.namespace',
        '  return {{apiVersion = "v1", kind = "ConfigMap", name = name, namespace = namespace}}',
        'end',
      ),
    },
  },
});

/** Karmada takes up to 30 seconds to notice a kind, so this comes well before its story. */
export async function installWidgets(lab) {
  for (const context of ['karmada', ...lab.members]) await lab.api(context).create(WIDGETS);
}

export async function customKind(run, [a, b, c], random) {
  await eventually(async () => {
    for (const { status } of await run.lab.api().list(CLUSTERS)) {
      assert.ok(status.apiEnablements.some((api) => api.groupVersion === WIDGET.apiVersion));
    }
  });
  const widget = (size) =>
    manifest(WIDGET.apiVersion, WIDGET.kind, 'gear', { spec: { size, settings: 'gear' } });
  const main = (names) =>
    policy('main', byName(widget()), weighted(names), { propagateDeps: true });
  await run.open(main([a, b]), RULES);
  await run.change({
    apply: [written.configMap('gear', { teeth: '12' }), widget(random.between(3, 9))],
  });
  await run.change({ apply: [widget(random.between(10, 20))] });
  await run.change({ apply: [main([a, b, c])] });
}

export async function clusterLabels(run, [a, b, c]) {
  const cluster = (name, labels) =>
    labelled(
      manifest('cluster.karmada.io/v1alpha1', 'Cluster', name, { spec: { syncMode: 'Push' } }),
      labels,
    );
  const matching = (matchLabels) => ({ labelSelector: { matchLabels } });
  const imageOverrider = [{ component: 'Tag', operator: 'replace', value: 'canary' }];
  await run.open(
    cluster(a, { env: 'prod' }),
    cluster(b, { env: 'prod' }),
    policy('main', DEPLOYMENTS, { clusterAffinity: matching({ env: 'prod' }) }),
    override('canary', DEPLOYMENTS, {
      targetCluster: matching({ ring: 'canary' }),
      overriders: { imageOverrider },
    }),
  );
  await run.change({ apply: [deployment('web', 1)] });
  await run.change({ apply: [cluster(c, { env: 'prod', ring: 'canary' })] });
  await run.change({ apply: [cluster(a, { env: 'test' })] });
}
