// Runs proposed rules, and those on the server, over the live workloads of each kind.
import { groupBy } from '../../base/collections.ts';
import type { Failure } from '../../base/errors.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import type { Host } from '../../kube/host.ts';
import { describeKey } from '../../kube/objects.ts';
import {
  readStoredCustomization,
  type Customization,
  type CustomizationTarget,
} from '../customization.ts';
import type { Runner } from '../runner.ts';
import { effectsOn, ruleChanges, type Effect, type RuleChange } from './impact.ts';
import { readSubjects } from './subjects.ts';

export interface WorkloadImpact {
  namespace?: string;
  name: string;
  effects: Effect[];
}

export interface KindImpact {
  target: CustomizationTarget;
  changes: RuleChange[];
  workloads: WorkloadImpact[];
  /** What could not be read. */
  failures: Failure[];
}

export interface ImpactOptions {
  runner: Runner;
  fleet: LiveFleet;
  /** Absent for every namespace. */
  namespace?: string;
  host: Host;
}

/** One kind at a time, so that each can be shown as soon as it is known. */
export async function* measureImpact(
  proposed: Customization[],
  { runner, fleet, namespace, host }: ImpactOptions,
): AsyncGenerator<KindImpact> {
  const present = (await fleet.list(CUSTOMIZATIONS)).map((object) =>
    readStoredCustomization(object.metadata.name, object, host.warn),
  );
  // One that is given another target leaves its old kind without those rules.
  const replaced = present.filter(({ name }) => proposed.some((each) => each.name === name));
  const byTarget = groupBy([...proposed, ...replaced], (each) => JSON.stringify(each.target));
  for (const [{ target }] of byTarget.values()) {
    const changes = ruleChanges(target, present, proposed);
    const { subjects, failures } = await readSubjects(fleet, target, namespace, host.signal);
    const warned = new Set<string>();
    const caption = `Running the rules of ${target.kind}`;
    const workloads = await host.meter.map(caption, subjects, async (subject) => {
      // Many workloads may raise the same warning, so only the first is named.
      const warnOfResult = (message: string) => {
        if (!warned.has(message)) host.warn(`${target.kind} ${describeKey(subject)}: ${message}`);
        warned.add(message);
      };
      const effects = await effectsOn(runner, subject, changes, warnOfResult);
      return { namespace: subject.namespace, name: subject.name, effects };
    });
    yield { target, changes, workloads, failures };
  }
}

export function isUnreadable({ workloads, failures }: KindImpact): boolean {
  return failures.length > 0 && workloads.length === 0;
}

/** A rule that is removed counts, although its effect is not predicted. */
export function changesAnything({ changes, workloads }: KindImpact): boolean {
  const losesRule = changes.some(({ after }) => after.length === 0);
  return losesRule || workloads.some(({ effects }) => effects.length > 0);
}
