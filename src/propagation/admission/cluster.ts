// What Karmada refuses in a Cluster, of the fields that a placement reads.
import { isLabelKey, isLabelValue } from '../../kube/labels.ts';
import type { RawObject } from '../../kube/objects.ts';
import { valuesMatching, unknownChoices, violationIf, type Violation } from './violation.ts';

const CHOICES = {
  'spec.syncMode': ['Push', 'Pull'],
  'spec.taints.*.effect': ['NoSchedule', 'NoExecute'],
};

const LABEL_VALUES = ['spec.provider', 'spec.region', 'spec.zones.*', 'spec.taints.*.value'];

/** With a prefix, it must be the name of a namespace. */
export const isClusterName = (name: string) => /^[a-z\d]([a-z\d-]{0,46}[a-z\d])?$/.test(name);

export function clusterViolations(cluster: RawObject): Violation[] {
  const unless = (pattern: string, isValid: (text: string) => boolean, problem: string) =>
    valuesMatching(cluster, pattern).flatMap(({ path, value }) =>
      violationIf(!isValid(String(value)), path, problem),
    );
  return [
    ...unless('metadata.name', isClusterName, 'is not a valid name for a cluster'),
    ...unknownChoices(cluster, CHOICES),
    ...LABEL_VALUES.flatMap((pattern) =>
      unless(pattern, isLabelValue, 'must be a valid label value'),
    ),
    ...unless('spec.taints.*.key', isLabelKey, 'must be a valid label key'),
  ];
}
