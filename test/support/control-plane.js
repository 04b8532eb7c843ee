import { readFileSync } from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before } from 'node:test';
import { karmadaCrds } from './crds.js';
import { cluster as readyCluster } from './objects.js';
import { directoryWith, eventually, start } from './run.js';
import { startServers } from './servers.js';

function pathOf({ apiVersion, kind, metadata }) {
  const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  const scope = metadata?.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}${scope}/${plural}`;
}

/** A real API server with Karmada's CRDs, and an administrator's client that is not the product's. */
export class ControlPlane {
  namespaces = 0;

  async boot(moreCrds) {
    Object.assign(this, await startServers());
    this.agent = new https.Agent({ ca: this.cert, keepAlive: true });
    const isReady = () => this.request('GET', '/readyz').then(Boolean, () => false);
    await eventually(
      isReady,
      () => `the API server:\n${readFileSync(this.log, 'utf8').slice(-2000)}`,
    );
    await this.install(...karmadaCrds(), ...moreCrds);
  }

  async install(...definitions) {
    await Promise.all(definitions.map((definition) => this.create(definition)));
    const accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
    await eventually(async () => {
      const discovered = JSON.stringify(await this.request('GET', '/apis', undefined, { accept }));
      return definitions.every(({ spec }) => discovered.includes(`"${spec.names.plural}"`));
    });
  }

  async request(method, target, body, extraHeaders) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: 'Bearer admin', 'content-type': type, ...extraHeaders };
    const response = await new Promise((resolve, reject) => {
      const request = https.request(
        this.url + target,
        { method, headers, agent: this.agent },
        resolve,
      );
      request.on('error', reject).end(body && JSON.stringify(body));
    });
    const answer = await text(response);
    if (response.statusCode < 300) return answer.startsWith('{') ? JSON.parse(answer) : answer;
    throw Object.assign(new Error(`${method} ${target}: ${answer}`), {
      status: response.statusCode,
    });
  }

  async create(object) {
    const created = await this.request('POST', pathOf(object), object);
    return object.status ? this.setStatus(created, object.status) : created;
  }

  get(object) {
    return this.request('GET', `${pathOf(object)}/${object.metadata.name}`);
  }

  async list(apiVersion, kind, namespace) {
    const { items } = await this.request(
      'GET',
      pathOf({ apiVersion, kind, metadata: { namespace } }),
    );
    return items.map((item) => ({ apiVersion, kind, ...item }));
  }

  patch(object, changes) {
    return this.request('PATCH', `${pathOf(object)}/${object.metadata.name}`, changes);
  }

  setStatus(object, status) {
    return this.request('PATCH', `${pathOf(object)}/${object.metadata.name}/status`, { status });
  }

  delete(object) {
    return this.request('DELETE', `${pathOf(object)}/${object.metadata.name}`);
  }

  async newNamespace() {
    this.namespaces += 1;
    const name = `test-${this.namespaces}`;
    await this.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    return name;
  }

  /** Lets a user do exactly this, from now on. */
  async allow(user, rules) {
    const apiVersion = 'rbac.authorization.k8s.io/v1';
    const metadata = { name: `user-${user}` };
    await this.create({ apiVersion, kind: 'ClusterRole', metadata, rules });
    const roleRef = { kind: 'ClusterRole', name: metadata.name };
    const subjects = [{ kind: 'User', name: user }];
    await this.create({ apiVersion, kind: 'ClusterRoleBinding', metadata, roleRef, subjects });
    const [{ apiGroups, resources, verbs }] = rules;
    const resourceAttributes = { group: apiGroups[0], resource: resources[0], verb: verbs[0] };
    const review = { apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview' };
    await eventually(async () => {
      const { status } = await this.create({ ...review, spec: { user, resourceAttributes } });
      return status.allowed;
    });
  }

  kubeconfig({ user = { token: 'admin' }, cluster, namespace } = {}) {
    const authority = Buffer.from(this.cert).toString('base64');
    const entry = { server: this.url, 'certificate-authority-data': authority, ...cluster };
    return {
      'current-context': 'karmada',
      clusters: [{ name: 'karmada', cluster: entry }],
      users: [{ name: 'user', user }],
      contexts: [{ name: 'karmada', context: { cluster: 'karmada', user: 'user', namespace } }],
    };
  }

  start(line, { user, cluster, namespace, env, ...options } = {}) {
    const directory = directoryWith({ config: this.kubeconfig({ user, cluster, namespace }) });
    return start(line, { ...options, env: { KUBECONFIG: path.join(directory, 'config'), ...env } });
  }

  run(line, options) {
    return this.start(line, options).done;
  }
}

/** One control plane for the tests of a file. `prepare` runs once it is up. */
export function sharedControlPlane({ crds = [], members = [], prepare } = {}) {
  const plane = new ControlPlane();
  before(async () => {
    await plane.boot(crds);
    for (const name of members) {
      await plane.create(readyCluster(name));
      await plane.create({
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: `karmada-es-${name}` },
      });
    }
    await prepare?.(plane);
  });
  after(() => {
    plane.agent?.destroy();
    plane.stop?.();
  });
  return plane;
}
