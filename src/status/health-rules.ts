// Whether Karmada can tell a kind's health. Without a rule, it calls every applied copy Healthy.
import { textAt } from '../base/json.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { shippedRule } from '../karmada/api/shipped-rules.ts';
import { releasesOf, type KarmadaVersion } from '../karmada/api/version.ts';
import type { KubeObject } from '../kube/objects.ts';

/** An interpreter webhook's rule shows only once it has called a copy Unhealthy. */
export function hasHealthRule(
  { spec, status }: Binding,
  customizations: readonly KubeObject[],
  version: KarmadaVersion,
): boolean {
  const { apiVersion, kind } = spec.resource;
  const isBundled =
    shippedRule(spec.resource, 'InterpretHealth') !== undefined &&
    releasesOf(version).every(
      ({ unbundledKinds }) => !unbundledKinds.includes(`${apiVersion} ${kind}`),
    );
  const isCustomized = (each: KubeObject) =>
    textAt(each, 'spec', 'target', 'apiVersion') === apiVersion &&
    textAt(each, 'spec', 'target', 'kind') === kind &&
    textAt(each, 'spec', 'customizations', 'healthInterpretation', 'luaScript') !== undefined;
  return (
    isBundled ||
    customizations.some(isCustomized) ||
    (status?.aggregatedStatus ?? []).some(({ health }) => health === 'Unhealthy')
  );
}
