// Reads what the eviction protocol needs to know.
import type { Binding } from '../karmada/api/binding.ts';
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { readWorks } from '../karmada/fleet/works.ts';
import { worksNeeded, type Observation } from './protocol/observation.ts';

/** Reads Works only while an eviction is under way. */
export async function observe(
  fleet: Fleet,
  binding: Binding,
  dependencies: Binding[],
): Promise<Observation> {
  const works = await readWorks(fleet, binding, new Set(worksNeeded(binding)));
  return { binding, dependencies, works, now: fleet.serverTime() };
}
