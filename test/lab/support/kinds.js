// A Service, and a custom kind.
import { collectionOf } from '../../../scripts/lab/api.ts';
import { eventually } from './eventually.js';
import { object } from './objects.js';
import { CLUSTERS } from '../../../scripts/lab/manifests.ts';
import assert from 'node:assert/strict';

const GROUP = 'example.com';

export function service(name, nodePort) {
  const spec = { selector: { app: name }, ports: [{ port: 80, nodePort }] };
  return object('v1', 'Service', name, { spec: { ...spec, type: nodePort && 'NodePort' } });
}

export const widget = (name) => object(`${GROUP}/v1`, 'Widget', name, { spec: { size: 1 } });

const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `widgets.${GROUP}` },
  spec: {
    group: GROUP,
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema } }],
  },
};

/** Defines Widgets on the control plane and these members, and waits until Karmada knows. */
export async function installWidgets(lab, ...members) {
  for (const context of ['karmada', ...members]) await lab.api(context).create(DEFINITION);
  await eventually(() => lab.api().list(collectionOf(widget('any'))));
  for (const member of members) {
    await eventually(async () => {
      const { status } = await lab.api().get(`${CLUSTERS}/${member}`);
      assert.ok(status.apiEnablements.some(({ groupVersion }) => groupVersion === `${GROUP}/v1`));
    });
  }
}
