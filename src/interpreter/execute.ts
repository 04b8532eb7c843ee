// Runs one operation on an object, with the scripts for the object's kind.
import { Failure, type Warn } from '../base/errors.ts';
import { textAt, type Json, type JsonObject } from '../base/json.ts';
import { compareText } from '../base/text.ts';
import { isSameType } from '../kube/kinds.ts';
import type { Customization, CustomizationTarget } from './customization.ts';
import { resultWarnings } from './result-warnings.ts';
import * as results from './results.ts';
import type { Operation, Rule } from './rules.ts';
import type { Runner } from './runner.ts';
import type { Script } from './script.ts';

export interface RuleInputs {
  /** The object to interpret; for Retain, the desired one. */
  object: JsonObject;
  /** For Retain. */
  observed?: JsonObject;
  /** For AggregateStatus. */
  statusItems?: Json[];
  /** For ReviseReplica. */
  replicas?: number;
}

/** A rule's results under karmadactl's names, in its order. */
export type RuleResults = Record<string, Json>;

interface Invocation {
  args: (Json | undefined)[];
  convert: (values: Json[]) => RuleResults;
}

function invocation(operation: Operation, inputs: RuleInputs): Invocation {
  const { object, observed = null, statusItems, replicas = 0 } = inputs;
  const single = (name: string, convert: (value: Json) => Json, ...more: Invocation['args']) => ({
    args: [object, ...more],
    convert: ([value = null]: Json[]) => ({ [name]: convert(value) }),
  });
  switch (operation) {
    case 'Retain':
      return single('retained', (value) => results.asObject(value, [object, observed]), observed);
    case 'ReviseReplica':
      return single('revised', (value) => results.asObject(value, [object]), replicas);
    case 'AggregateStatus':
      return single('aggregatedStatus', (value) => results.asObject(value, []), statusItems);
    case 'InterpretComponent':
      return single('components', results.asComponents);
    case 'InterpretStatus':
      return single('status', results.asStatus);
    case 'InterpretHealth':
      return single('healthy', results.asHealth);
    case 'InterpretDependency':
      return single('dependencies', results.asDependencies);
    case 'InterpretReplica':
      return {
        args: [object],
        convert: ([replica = null, requires = null]) => ({
          replica: results.asReplicaCount(replica),
          requires: results.asRequirements(requires),
        }),
      };
  }
}

export function targetOf(object: JsonObject): CustomizationTarget {
  return { apiVersion: textAt(object, 'apiVersion') ?? '', kind: textAt(object, 'kind') ?? '' };
}

/** The scripts for an object's kind, in the order of their customizations' names. */
export function scriptsFor(
  target: CustomizationTarget,
  rule: Rule,
  all: Customization[],
): [Script, ...Script[]] {
  const describe = ({ apiVersion, kind }: CustomizationTarget) => `${apiVersion} ${kind}`.trim();
  const matching = all.filter((customization) => isSameType(customization.target, target));
  if (matching.length === 0) {
    const targets = [
      ...new Set(all.map((each) => describe(each.target) || '(spec.target is not set)')),
    ];
    throw new Failure(`no customization targets ${describe(target)}`, {
      hint: `those given target ${targets.join(', ')}`,
    });
  }
  const [first, ...others] = matching
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap(({ scripts }) => scripts.get(rule.operation) ?? []);
  if (first) return [first, ...others];
  throw new Failure(`no customization for ${describe(target)} has a rule for ${rule.operation}`, {
    hint: `its script goes in spec.customizations.${rule.field}.luaScript`,
  });
}

/**
 * Runs a rule as Karmada does: the first script wins, but all dependency scripts run.
 * `warnOfResult` is told of results that are valid, and probably not what was meant.
 */
export async function execute(
  runner: Runner,
  customizations: Customization[],
  rule: Rule,
  inputs: RuleInputs,
  warnOfResult?: Warn,
): Promise<RuleResults> {
  const scripts = scriptsFor(targetOf(inputs.object), rule, customizations);
  const { args, convert } = invocation(rule.operation, inputs);
  const run = (script: Script) =>
    runner.call(script, rule, args, (values) => {
      const converted = convert(values);
      if (warnOfResult) {
        for (const each of resultWarnings(values, inputs.object, rule)) warnOfResult(each);
      }
      return converted;
    });
  if (rule.operation !== 'InterpretDependency') return run(scripts[0]);

  const found: JsonObject[][] = [];
  for (const script of scripts) found.push((await run(script)).dependencies as JsonObject[]);
  return { dependencies: results.uniteDependencies(found.flat()) };
}
