// From v1.16, a dependency overwrites, and is preserved, if any binding in its `requiredBy` is.
// A pin puts the dependency itself there, so Karmada would never turn either setting off again.
import { listed } from '../base/text.ts';
import { describeWorkloadOf, keyOf, type Binding } from '../karmada/api/binding.ts';
import { follows, malformedPin, ownersOf } from '../karmada/api/pins.ts';
import { isTerminating, type Work } from '../karmada/api/work.ts';
import { describeKey } from '../kube/objects.ts';
import { normalEvent, writeFrom, type WaitStep, type Write } from './step.ts';
import { bindsData } from './volumes.ts';

interface Family {
  binding: Binding;
  dependencies: Binding[];
  /** If the binding itself is among them, that is the later reading. */
  coOwners?: Binding[];
}

const overwrites = ({ spec }: Binding) => spec.conflictResolution === 'Overwrite';
const isPreserved = ({ spec }: Binding) => spec.preserveResourcesOnDeletion === true;

/** One with a policy of its own takes its settings from that. */
const isOwnParent = (dependency: Binding) =>
  follows(dependency, dependency.metadata.name) && !dependency.spec.placement;

/** A claim with neither setting may have had a reset that is to be taken back. */
export function mayHaveStuckSettings(dependency: Binding): boolean {
  const hasSetting = overwrites(dependency) || isPreserved(dependency);
  return isOwnParent(dependency) && (hasSetting || bindsData(dependency));
}

/**
 * Turns off what no owner asks for any more. Preservation needs `deletesData` too: a workload that
 * asked for it leaves no trace when it is deleted, and its pods may still use what a pin keeps.
 */
export function resetStuckSettings(
  { binding, dependencies, coOwners = [] }: Family,
  deletesData = false,
) {
  const known = new Map([binding, ...coOwners].map((each) => [keyOf(each), each]));
  return dependencies
    .filter(isOwnParent)
    .map((each) => preserveAgain(each, known) ?? reset(each, known, deletesData && bindsData(each)))
    .find(Boolean);
}

/** If a policy turned preservation on just before our reset, Karmada will not set it again. */
function preserveAgain(
  dependency: Binding,
  known: ReadonlyMap<string, Binding>,
): Write | undefined {
  const isAsked = [...known.values()].some(
    (owner) => isPreserved(owner) && follows(dependency, owner.metadata.name),
  );
  if (!isAsked || isPreserved(dependency)) return undefined;
  const next = { ...dependency, spec: { ...dependency.spec, preserveResourcesOnDeletion: true } };
  const summary = `preserving ${describeWorkloadOf(dependency)}, as the policy of a workload that needs it asks`;
  return writeFrom(dependency, next, summary);
}

function reset(
  dependency: Binding,
  known: ReadonlyMap<string, Binding>,
  isToBeDeleted: boolean,
): Write | undefined {
  const owners = ownersOf(dependency);
  const users = (dependency.spec.requiredBy ?? []).map(describeKey);
  // An owner that is not known may have asked for a setting.
  const isStuck = (isOn: (binding: Binding) => boolean, keys: string[]) =>
    isOn(dependency) && keys.map((key) => known.get(key)).every((owner) => owner && !isOn(owner));
  // What a deleted workload has left is still to be preserved, but it overwrites nothing.
  const writers = owners.filter((key) => known.has(key) || users.includes(key));
  // A malformed pin may belong to a deleted workload that asked for preservation.
  const isUnwanted = isToBeDeleted && isStuck(isPreserved, owners) && !malformedPin(dependency);
  const settings = {
    ...(isStuck(overwrites, writers) && { conflictResolution: 'Abort' }),
    ...(isUnwanted && { preserveResourcesOnDeletion: false }),
  };
  const names = Object.keys(settings);
  if (names.length === 0) return undefined;
  const next = { ...dependency, spec: { ...dependency.spec, ...settings } };
  const summary = `resetting ${listed(names)} of ${describeWorkloadOf(dependency)}, which no policy asks for any more`;
  return writeFrom(dependency, next, summary, normalEvent('SettingsReset'));
}

/** A Work that is deleted before a reset has reached it leaves its object in the member. */
export function awaitReset(dependency: Binding, work: Work | undefined): WaitStep | undefined {
  const isBehind = work?.spec?.preserveResourcesOnDeletion && !isPreserved(dependency);
  if (!isBehind || isTerminating(work)) return undefined;
  return { kind: 'wait', reason: `Karmada to stop preserving ${describeWorkloadOf(dependency)}` };
}
