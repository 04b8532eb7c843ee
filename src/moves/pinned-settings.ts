// From v1.16, a dependency overwrites, and is preserved, if any binding in its `requiredBy` is.
// A pin puts the dependency itself there, so Karmada would never turn either setting off again.
import { listed } from '../base/text.ts';
import { describeWorkloadOf, keyOf, type Binding } from '../karmada/api/binding.ts';
import { follows, ownersOf } from '../karmada/api/pins.ts';
import { normalEvent, writeFrom, type Write } from './step.ts';

interface Family {
  binding: Binding;
  dependencies: Binding[];
  coOwners?: Binding[];
}

const overwrites = ({ spec }: Binding) => spec.conflictResolution === 'Overwrite';
const isPreserved = ({ spec }: Binding) => spec.preserveResourcesOnDeletion === true;

/** One with a policy of its own takes its settings from that. */
export function mayHaveStuckSettings(dependency: Binding): boolean {
  const isPinned = follows(dependency, dependency.metadata.name);
  const hasSettings = overwrites(dependency) || isPreserved(dependency);
  return isPinned && hasSettings && !dependency.spec.placement;
}

/** Turns off what no owner asks for any more, as Karmada would without the pin. */
export function resetStuckSettings({ binding, dependencies, coOwners = [] }: Family) {
  const known = new Map([...coOwners, binding].map((each) => [keyOf(each), each]));
  const writes = dependencies.filter(mayHaveStuckSettings).map((dependency) => {
    const owners = ownersOf(dependency).map((key) => known.get(key));
    // An owner that is not known may have asked for them.
    const areKnown = owners.length > 0 && owners.every((owner) => owner !== undefined);
    return areKnown ? reset(dependency, owners) : undefined;
  });
  return writes.find(Boolean);
}

function reset(dependency: Binding, owners: Binding[]): Write | undefined {
  const isStuck = (isOn: (binding: Binding) => boolean) => isOn(dependency) && !owners.some(isOn);
  const settings = {
    ...(isStuck(overwrites) && { conflictResolution: 'Abort' }),
    ...(isStuck(isPreserved) && { preserveResourcesOnDeletion: false }),
  };
  const names = Object.keys(settings);
  if (names.length === 0) return undefined;
  const next = { ...dependency, spec: { ...dependency.spec, ...settings } };
  const summary = `resetting ${listed(names)} of ${describeWorkloadOf(dependency)}, which no policy asks for any more`;
  return writeFrom(dependency, next, summary, normalEvent('SettingsReset'));
}
