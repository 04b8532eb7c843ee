// What a change of rules does to one live workload.
import { differences, type Difference } from '../../base/diff.ts';
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { fieldAt, listAt, parseJson, textAt, withField, type JsonObject } from '../../base/json.ts';
import { DEPENDENCIES_ANNOTATION } from '../../karmada/api/binding.ts';
import { isSameType } from '../../kube/kinds.ts';
import type { Customization, CustomizationTarget } from '../customization.ts';
import { execute, type RuleInputs } from '../execute.ts';
import { RULES, type Operation, type Rule } from '../rules.ts';
import type { Runner } from '../runner.ts';
import { compare } from '../testing/compare.ts';
import type { Subject } from './subjects.ts';

export interface RuleChange {
  rule: Rule;
  /** Each is empty where that side has no script for the rule. */
  before: Customization[];
  after: Customization[];
}

export interface Effect {
  operation: Operation;
  cluster?: string;
  differences: Difference[];
  /** The new script's error. */
  error?: string;
}

interface Probe {
  cluster?: string;
  inputs: RuleInputs;
  /** What Karmada has recorded of the rule's results, where it records any. */
  recorded?: JsonObject;
}

/** Karmada stores nothing from which these operations' results could be read back. */
export const UNRECORDED_OPERATIONS: readonly Operation[] = ['Retain', 'ReviseReplica'];

/** The rules whose scripts would change if the proposed customizations were applied. */
export function ruleChanges(
  target: CustomizationTarget,
  present: Customization[],
  proposed: Customization[],
): RuleChange[] {
  const applied = [
    ...present.filter(({ name }) => !proposed.some((each) => each.name === name)),
    ...proposed,
  ];
  return RULES.flatMap((rule) => {
    const scripted = (all: Customization[]) =>
      all.filter((each) => isSameType(each.target, target) && each.scripts.has(rule.operation));
    const textOf = (all: Customization[]) =>
      all
        .map(({ scripts }) => scripts.get(rule.operation)?.text.trim() ?? '')
        .sort()
        .join('\0');
    // The webhook admits the proposal only once any other script for this rule is deleted.
    const replaces = rule.operation !== 'InterpretDependency' && scripted(proposed).length > 0;
    const [before, after] = [scripted(present), scripted(replaces ? proposed : applied)];
    return textOf(before) === textOf(after) ? [] : [{ rule, before, after }];
  });
}

function probesFor(operation: Operation, { binding, template, copies }: Subject): Probe[] {
  const statusItems = listAt(binding, 'status', 'aggregatedStatus');
  const spec = (field: string) => fieldAt(binding, 'spec', field) ?? null;
  const whole = (recorded?: JsonObject) => [
    { inputs: { object: template, statusItems }, recorded },
  ];
  const running = copies.flatMap(({ cluster, object }) => {
    const item = statusItems.find((each) => textAt(each, 'clusterName') === cluster);
    return object ? [{ cluster, object, item }] : [];
  });
  switch (operation) {
    case 'InterpretReplica':
      return whole({ replica: spec('replicas') ?? 0, requires: spec('replicaRequirements') });
    case 'InterpretComponent':
      return whole({ components: spec('components') });
    case 'InterpretDependency':
      return whole(
        spec('propagateDeps')
          ? {
              dependencies:
                parseJson(
                  textAt(binding, 'metadata', 'annotations', DEPENDENCIES_ANNOTATION) ?? '',
                ) ?? [],
            }
          : undefined,
      );
    case 'AggregateStatus':
      return whole({ aggregatedStatus: template });
    case 'ReviseReplica':
      return copies.map(({ cluster, replicas }) => ({
        cluster,
        inputs: { object: template, replicas },
      }));
    case 'Retain':
      // The desired object is a Work's manifest, from which Karmada has taken the status.
      return running.map(({ cluster, object }) => ({
        cluster,
        inputs: { object: withField(template, ['status']), observed: object },
      }));
    case 'InterpretStatus':
      return running.map(({ cluster, object, item }) => ({
        cluster,
        inputs: { object },
        recorded: { status: fieldAt(item, 'status') ?? {} },
      }));
    case 'InterpretHealth':
      return running.map(({ cluster, object, item }) => {
        const health = textAt(item, 'health') ?? 'Unknown';
        return {
          cluster,
          inputs: { object },
          recorded: { healthy: health === 'Unknown' ? null : health === 'Healthy' },
        };
      });
  }
}

async function effectOf(
  runner: Runner,
  { rule, before, after }: RuleChange,
  { inputs, recorded }: Probe,
  warn: Warn,
) {
  const run = (customizations: Customization[], warnOfResult?: Warn) =>
    catchFailure(execute(runner, customizations, rule, inputs, warnOfResult));
  const old = before.length > 0 ? await run(before) : recorded;
  const next = await run(after, warn);
  if (next instanceof Failure) {
    const isKnown = old instanceof Failure && old.message === next.message;
    return { differences: [], error: isKnown ? undefined : next.message };
  }
  if (old instanceof Failure) return { differences: differences({ error: old.message }, next) };
  const found = old ? compare(old, next).differences : [];
  return { differences: before.length > 0 ? found : found.filter(isRecorded) };
}

/** Karmada adds a namespace to the requirements, and keeps only the status of an aggregation. */
function isRecorded({ path }: Difference): boolean {
  return !/^requires\.namespace$|^aggregatedStatus\.(?!status\b)/.test(path);
}

export async function effectsOn(
  runner: Runner,
  subject: Subject,
  changes: RuleChange[],
  warn: Warn,
): Promise<Effect[]> {
  const effects: Effect[] = [];
  for (const change of changes.filter(({ after }) => after.length > 0)) {
    const { operation } = change.rule;
    for (const probe of probesFor(operation, subject)) {
      effects.push({
        operation,
        cluster: probe.cluster,
        ...(await effectOf(runner, change, probe, warn)),
      });
    }
  }
  return effects.filter((effect) => effect.error !== undefined || effect.differences.length > 0);
}
