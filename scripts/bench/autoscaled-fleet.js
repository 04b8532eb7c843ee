// FederatedHPAs whose workloads each have a pod on all of ten members.
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../src/base/collections.ts';
import { matches, parseSelector } from '../../src/kube/labels.ts';
import { autoscaler, pods } from '../../test/support/autoscalers.js';
import { binding, cluster, deployment } from '../../test/support/objects.js';
import { servePage } from './pages.js';

const MEMBERS = Array.from({ length: 10 }, (_, index) => `member${index}`);
const MEMBER_DELAY = 50;
const MEMBER_PATH = /clusters\/(\w+)\/proxy\/(.*?)(?:\/namespaces\/([^/]+))?\/(\w+)$/;
const KINDS = { 'api/v1/pods': 'Pod', 'apis/metrics.k8s.io/v1beta1/pods': 'PodMetrics' };

// One policy holds them all, so Karmada's algorithm looks for each binding's namesakes.
const POLICY_LABELS = { 'clusterpropagationpolicy.karmada.io/permanent-id': 'platform' };

function podsOf({ name, namespace }, member) {
  const objects = pods(member, 1, '50m', { prefix: `${name}-${member}`, namespace });
  for (const { metadata } of objects) metadata.labels = { app: name };
  return objects;
}

function templateOf({ name, namespace }) {
  const template = deployment(name, { namespace, replicas: MEMBERS.length });
  template.spec.selector = { matchLabels: { app: name } };
  return template;
}

/** Answers a list as an API server does: by namespace or of all, by any selector, and in pages. */
function playMembers(held) {
  const byName = groupBy(held, ({ member, object }) => {
    return `${member} ${object.kind} ${object.metadata.labels.app}`;
  });
  const apps = [...new Set(held.map(({ object }) => object.metadata.labels.app))];
  return async (url, response) => {
    const [, member, api, namespace, plural] = MEMBER_PATH.exec(url.pathname);
    const text = url.searchParams.get('labelSelector');
    const selector = text ? parseSelector(text) : [];
    // The proxy shares the cores with what is measured, so it looks pods up where it can.
    const named = selector.find(({ key, operator }) => key === 'app' && operator === 'In');
    const items = (named?.values ?? apps)
      .flatMap((app) => byName.get(`${member} ${KINDS[`${api}/${plural}`]} ${app}`) ?? [])
      .map(({ object }) => object)
      .filter(({ metadata }) => !namespace || metadata.namespace === namespace)
      .filter(({ metadata }) => matches(metadata.labels, selector));
    await sleep(MEMBER_DELAY);
    return servePage(items, url, response);
  };
}

export function autoscaledFleet(count, namespaces) {
  const workloads = Array.from({ length: count }, (_, index) => ({
    name: `app${index}`,
    namespace: `team${Math.floor((index * namespaces) / count)}`,
  }));
  const on = Object.fromEntries(MEMBERS.map((member) => [member, 1]));
  const lists = {
    federatedhpas: workloads.map(({ name, namespace }) => {
      const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
      return autoscaler({ namespace, metadata: { name }, scaleTargetRef });
    }),
    resourcebindings: workloads.map(({ name, namespace }) =>
      binding(name, { namespace, on, metadata: { labels: POLICY_LABELS } }),
    ),
    clusters: MEMBERS.map((name) => cluster(name)),
  };
  const held = MEMBERS.flatMap((member) =>
    workloads.flatMap((each) => podsOf(each, member)).map((object) => ({ member, object })),
  );
  return {
    /** The control plane's, by plural. */
    lists,
    answerAsMember: playMembers(held),
    scaleOf: (name) => ({
      apiVersion: 'autoscaling/v1',
      kind: 'Scale',
      metadata: { name },
      spec: { replicas: MEMBERS.length },
      status: { selector: `app=${name}` },
    }),
    asSnapshot: () => ({
      kind: 'List',
      items: [
        ...Object.values(lists).flat(),
        ...workloads.map(templateOf),
        ...held.map(({ object }) => object),
      ],
    }),
  };
}
