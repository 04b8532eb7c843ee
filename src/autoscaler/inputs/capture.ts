// Saves what `explain` and `simulate` read. Validation has dropped every other field by then.
import { Failure, type Warn } from '../../base/errors.ts';
import { listIfPossible } from '../../karmada/fleet/fleet.ts';
import { FROM_CLUSTER, writeFailure } from '../../karmada/fleet/snapshot/format.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { apiVersionOf, type KubeObject, type Resource } from '../../kube/objects.ts';
import { unreadMembers } from '../calculator/unread-members.ts';
import {
  CRON_AUTOSCALERS,
  CUSTOM_METRICS,
  EXTERNAL_VALUES,
  type PodScope,
  type MetricsSource,
} from './metrics-source.ts';
import { collectInputs } from './collect.ts';
import { workloadOf } from './snapshot-source.ts';

function recording(source: MetricsSource, save: (object: object) => void): MetricsSource {
  async function record<T>(
    resource: Resource,
    { member, namespace }: PodScope,
    input: Promise<T[]>,
  ): Promise<T[]> {
    const annotations = { [FROM_CLUSTER]: member };
    try {
      const items = await input;
      for (const item of items as { metadata?: object }[]) {
        const metadata = { namespace, ...item.metadata, annotations };
        save({ apiVersion: apiVersionOf(resource), kind: resource.kind, ...item, metadata });
      }
      return items;
    } catch (error) {
      if (error instanceof Failure) save(writeFailure(error, resource, { member, namespace }));
      throw error;
    }
  }
  return {
    fleet: source.fleet,
    template: (autoscaler) => source.template(autoscaler),
    list: (resource, schema, scope) =>
      record(resource, scope, source.list(resource, schema, scope)),
    externalValues(metric, scope) {
      // KEDA answers a selector with values that have no labels.
      const identity = { metricName: metric.name, selector: { matchExpressions: metric.selector } };
      const values = source
        .externalValues(metric, scope)
        .then((all) => all.map((each) => ({ ...each, ...identity })));
      return record(EXTERNAL_VALUES, scope, values);
    },
    customValues(metric, scope) {
      // An adapter need not echo the selector, by which a saved value is found again.
      const identity = { name: metric.name, selector: { matchExpressions: metric.selector } };
      const values = source
        .customValues(metric, scope)
        .then((all) => all.map((each) => ({ ...each, metric: identity })));
      return record(CUSTOM_METRICS, scope, values);
    },
    async target(autoscaler, members) {
      const target = await source.target(autoscaler, members);
      if (!target) return undefined;
      const template = await source.template(autoscaler);
      if (template) {
        const { apiVersion, kind } = autoscaler.spec.scaleTargetRef;
        const selector = { matchExpressions: target.selector };
        const spec = { ...template.spec, replicas: target.replicas, selector };
        save({ apiVersion, kind, ...template, spec });
      }
      const { type, key } = workloadOf(autoscaler);
      for (const [member, failure] of target.selector ? [] : target.selectorFailures) {
        save(writeFailure(failure, type, { member, namespace: key.namespace }));
      }
      return target;
    },
  };
}

export async function captureAutoscalers(
  source: MetricsSource,
  namespace: string | undefined,
  warn: Warn,
) {
  const list = (resource: Resource) => listIfPossible(source.fleet, resource, namespace, warn);
  const autoscalers = await list(AUTOSCALERS);
  if (autoscalers.length === 0) return [];
  const saved = new Set<string>();
  const { objects, failures } = await collectInputs(
    recording(source, (object) => saved.add(JSON.stringify(object))),
    namespace,
  );
  const readErrors = objects
    .flatMap(({ input }) => unreadMembers(input, source.fleet.clock.now()))
    .map(
      ({ name }) =>
        `${name} cannot be read in full; \`fhpa explain\` says why, from this snapshot too`,
    );
  for (const message of new Set([...failures.map((failure) => failure.message), ...readErrors])) {
    warn(message);
  }
  const inputs = [...saved].sort().map((text) => JSON.parse(text) as KubeObject);
  return [...autoscalers, ...(await list(CRON_AUTOSCALERS)), ...inputs];
}
