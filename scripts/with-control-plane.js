import { findTestServers } from './test-servers.ts';

/** Lends `work` the API server that the tests use. */
export async function withControlPlane(work) {
  const [etcd = '', apiServer = ''] = findTestServers(process.env) ?? [];
  Object.assign(process.env, { TEST_ETCD: etcd, TEST_KUBE_APISERVER: apiServer });
  const { ControlPlane } = await import('../test/support/control-plane.js');
  const plane = new ControlPlane();
  try {
    await plane.boot([]);
    await work(plane);
  } finally {
    plane.agent?.destroy();
    plane.stop?.();
  }
}
