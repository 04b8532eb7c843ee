// The custom metrics API has two versions, and a member's adapter may register either one.
import { catchFailure, Failure } from '../../base/errors.ts';
import { fieldAt } from '../../base/json.ts';
import { MemberFailure } from '../../karmada/fleet/member.ts';
import type { Resource } from '../../kube/objects.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { metricValueSchema, metricValueV1beta1Schema, type MetricValue } from '../schemas.ts';
import { CUSTOM_METRICS } from './metrics-source.ts';

const VERSIONS = ['v1beta2', 'v1beta1'];

/** Reads either version, and gives v1beta2's form. */
export function toMetricValue(item: unknown): MetricValue {
  if (fieldAt(item, 'metricName') === undefined) return validateOrThrow(metricValueSchema, item);
  const { metricName: name, selector, ...rest } = validateOrThrow(metricValueV1beta1Schema, item);
  return { ...rest, metric: { name, selector } };
}

/** Asks each member first for the version that last answered there. */
export class CustomMetricsVersions {
  private readonly served = new Map<string, string>();

  async read<T>(member: string, readFrom: (api: Resource) => Promise<T>): Promise<T> {
    for (const version of new Set([this.served.get(member) ?? [], VERSIONS].flat())) {
      const result = await catchFailure(readFrom({ ...CUSTOM_METRICS, version }));
      if (result instanceof MemberFailure && result.reason === 'NotServed') continue;
      if (result instanceof Failure) throw result;
      this.served.set(member, version);
      return result;
    }
    throw new MemberFailure(
      'NotServed',
      `the member serves ${CUSTOM_METRICS.group} neither in ${VERSIONS.join(' nor in ')}; is a metrics adapter installed?`,
    );
  }
}
