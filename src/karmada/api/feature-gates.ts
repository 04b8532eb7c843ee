// Karmada's feature gates, which no client can read, and so must be told.
import { Failure } from '../../base/errors.ts';
import { nearest } from '../../base/text.ts';

const ALPHA = {
  FederatedQuotaEnforcement: false,
  MultiClusterService: false,
  MultiplePodTemplatesScheduling: false,
  PropagationPolicyPreemption: false,
  ResourceQuotaEstimate: false,
  SchedulingOvercommitProtection: false,
  StatefulFailoverInjection: false,
  WorkloadAffinity: false,
};

const BETA = {
  CustomizedClusterResourceModeling: true,
  Failover: false,
  GracefulEviction: true,
  PriorityBasedScheduling: true,
  PropagateDeps: true,
};

export type FeatureGate = keyof typeof ALPHA | keyof typeof BETA;
export type FeatureGates = Readonly<Record<FeatureGate, boolean>>;

export const DEFAULT_GATES: FeatureGates = { ...ALPHA, ...BETA };

const GROUPS = new Map<string, object>([
  ['AllAlpha', ALPHA],
  ['AllBeta', BETA],
]);

function parseSetting(setting: string): [string, boolean] {
  const [, name, value] = /^\s*(\w+)\s*=\s*(true|false)\s*$/i.exec(setting) ?? [];
  if (name === undefined) {
    throw new Failure(`"${setting}" is not of the form NAME=true or NAME=false`);
  }
  const known = [...Object.keys(DEFAULT_GATES), ...GROUPS.keys()];
  // Other gates may be pasted along from Karmada's own flag, and change nothing here.
  const meant = nearest(name, known) ?? known.find((each) => each.endsWith(name));
  if (meant && meant !== name) {
    throw new Failure(`there is no gate ${name}; did you mean ${meant}?`);
  }
  return [name, value?.toLowerCase() === 'true'];
}

/** Reads `A=true,B=false`, as Karmada's components take it. */
export function parseFeatureGates(text: string): FeatureGates {
  const settings = text.split(',').filter(Boolean).map(parseSetting);
  const implied = settings.flatMap(([name, isOn]) =>
    Object.keys(GROUPS.get(name) ?? {}).map((gate) => [gate, isOn] as const),
  );
  return { ...DEFAULT_GATES, ...Object.fromEntries([...implied, ...settings]) };
}
