// The operations of Karmada's resource interpreter.
import { UsageError } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';

/** The eight rules: the operation, its field in a customization, and the function Karmada calls. */
export const RULES = [
  { operation: 'Retain', field: 'retention', entry: 'Retain' },
  { operation: 'InterpretReplica', field: 'replicaResource', entry: 'GetReplicas' },
  { operation: 'InterpretComponent', field: 'componentResource', entry: 'GetComponents' },
  { operation: 'ReviseReplica', field: 'replicaRevision', entry: 'ReviseReplica' },
  { operation: 'InterpretStatus', field: 'statusReflection', entry: 'ReflectStatus' },
  { operation: 'AggregateStatus', field: 'statusAggregation', entry: 'AggregateStatus' },
  { operation: 'InterpretHealth', field: 'healthInterpretation', entry: 'InterpretHealth' },
  { operation: 'InterpretDependency', field: 'dependencyInterpretation', entry: 'GetDependencies' },
] as const;

export type Rule = (typeof RULES)[number];
export type Operation = Rule['operation'];

export const OPERATIONS = RULES.map(({ operation }) => operation);

/** Finds a rule by either of its names, in any letter case. */
export function ruleNamed(name: string): Rule {
  const namesOf = (rule: Rule) => [rule.operation, rule.field];
  const found = RULES.find((rule) =>
    namesOf(rule).some((each) => each.toLowerCase() === name.toLowerCase()),
  );
  if (found) return found;
  const operations = OPERATIONS.join(', ');
  throw new UsageError(`operation "${name}" is not supported. Use one of: ${operations}`, {
    hint: didYouMean(name, RULES.flatMap(namesOf)),
  });
}
