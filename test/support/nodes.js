// A member's Nodes and Pods, as a file holds them and as its API serves them.
import { answer } from './proxy.js';

const from = (member) => ({ 'resource.karmada.io/cached-from-cluster': member });

export function node(member, name, cpu, { labels, spec, allocatable } = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels, annotations: from(member) },
    spec,
    status: { allocatable: { cpu: String(cpu), memory: '64Gi', pods: '110', ...allocatable } },
  };
}

/** A node for each number of cores. */
export const nodes = (member, cores, options) =>
  cores.map((cpu, index) => node(member, `node-${index}`, cpu, options));

export function pod(member, nodeName, requests, { name = 'pod', spec, phase = 'Running' } = {}) {
  const env = [{ name: 'KEY', value: 'hush' }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'default', annotations: from(member) },
    spec: { nodeName, containers: [{ name: 'main', env, resources: { requests } }], ...spec },
    status: { phase },
  };
}

export const needing = (resourceRequest, nodeClaim) => ({
  replicaRequirements: { resourceRequest, nodeClaim },
});

/** Answers through the cluster proxy, two objects a page. A member without objects is forbidden. */
export function playNodes(objects, otherwise = () => false) {
  return (request, response) => {
    const url = new URL(request.url, 'https://proxy');
    const [, member, plural] =
      /clusters\/(\w+)\/proxy\/api\/v1\/(nodes|pods)$/.exec(url.pathname) ?? [];
    if (!member) return otherwise(request, response);
    const own = objects.filter(({ metadata }) => Object.values(metadata.annotations)[0] === member);
    if (own.length === 0) return answer(response, 403, { kind: 'Status', reason: 'Forbidden' });
    const items = own.filter(({ kind }) => `${kind.toLowerCase()}s` === plural);
    const first = Number(url.searchParams.get('continue'));
    const metadata = { continue: first + 2 < items.length ? String(first + 2) : undefined };
    return answer(response, 200, { metadata, items: items.slice(first, first + 2) });
  };
}
