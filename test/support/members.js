import { metricValue, pods } from './autoscalers.js';
import { answer } from './proxy.js';

const NO_METRIC = {
  code: 404,
  reason: 'NotFound',
  details: {},
  message: 'the server could not find the requested resource',
};

function asV1beta1({ describedObject, metric, timestamp, value }) {
  return { describedObject, metricName: metric.name, timestamp, value, selector: null };
}

/** What a member's pod and metrics APIs answer, in their published forms. */
function memberAnswer(name, member, { pathname, searchParams }, namespace) {
  const { usage, rps, queue, customVersion = 'v1beta2' } = member;
  const objects = pods(name, 2, usage, { namespace });
  for (const { spec } of objects) {
    if (spec) spec.containers[0].env = [{ name: 'KEY', value: 'secret' }];
  }
  const list = (kind, items) => ({ kind: `${kind}List`, metadata: {}, items });
  const ofKind = (kind) =>
    list(
      kind,
      objects.filter((each) => each.kind === kind),
    );
  const perPod = ofKind('Pod').items.map(({ metadata }) =>
    metricValue(name, rps, { kind: 'Pod', namespace, name: metadata.name }),
  );
  const custom = `/apis/custom.metrics.k8s.io/${customVersion}/namespaces/${namespace}`;
  const values = (items) =>
    list('MetricValue', customVersion === 'v1beta1' ? items.map(asV1beta1) : items);
  // As KEDA does, which gives no labels whatever the selector.
  const isSelected = searchParams.get('labelSelector') === (member.queueSelector ?? null);
  const queued = {
    metricName: 'queue',
    metricLabels: null,
    timestamp: '2025-01-01T00:00:00Z',
    value: queue,
  };
  return {
    [`/api/v1/namespaces/${namespace}/pods`]: ofKind('Pod'),
    [`/apis/metrics.k8s.io/v1beta1/namespaces/${namespace}/pods`]: ofKind('PodMetrics'),
    [`${custom}/pods/*/rps`]: values(perPod),
    [`${custom}/services/web/rps`]: values([
      metricValue(name, rps, { kind: 'Service', namespace, name: 'web' }),
    ]),
    [`/apis/external.metrics.k8s.io/v1beta1/namespaces/${namespace}/queue`]: list(
      'ExternalMetricValue',
      isSelected ? [queued] : [],
    ),
  }[pathname];
}

/** Intercepts what goes through the cluster proxy. A member with a `failure` answers with that. */
export function playMembers(members, namespace) {
  return ({ url }, response) => {
    const [, name, path] = /clusters\/(\w+)\/proxy(.*)/.exec(url) ?? [];
    if (!name) return false;
    const { failure } = members[name];
    const found = failure
      ? undefined
      : memberAnswer(name, members[name], new URL(path, 'https://member'), namespace);
    const status = { kind: 'Status', ...(failure ?? NO_METRIC) };
    return found ? answer(response, 200, found) : answer(response, status.code, status);
  };
}
