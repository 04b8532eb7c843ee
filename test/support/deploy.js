import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { eventually, ROOT } from './run.js';

/** Applies a controller's RBAC from deploy/, and gives the kubeconfig user of its ServiceAccount. */
export async function installController(plane, name) {
  await plane.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'karmada-system' } });
  for (const object of loadAll(readFileSync(`${ROOT}/deploy/${name}-rbac.yaml`, 'utf8'))) {
    await plane.create(object);
  }
  const account = `/api/v1/namespaces/karmada-system/serviceaccounts/kubectl-karmada-${name}`;
  const { status } = await plane.request('POST', `${account}/token`, { spec: {} });
  const asAccount = { authorization: `Bearer ${status.token}` };
  await eventually(() =>
    plane
      .request('GET', '/apis/cluster.karmada.io/v1alpha1/clusters', undefined, asAccount)
      .catch(() => false),
  );
  return { token: status.token };
}

/** Starts a controller, which is stopped when the test ends. */
export function startController(test, plane, line, options) {
  const controller = plane.start(line, options);
  controller.stop = () => {
    controller.interrupt();
    return controller.done;
  };
  test.after(controller.stop);
  return controller;
}
