// Karmada resumes at the affinity group that it last used, and so never goes back by itself.
import { listed } from '../base/text.ts';
import { earlierGroups, observedGroup, type Binding } from '../karmada/api/binding.ts';
import { filterClusters } from './filter/filters.ts';
import type { Members } from './members.ts';
import { requestFor, type Scheduler } from './request.ts';

export interface PassedOver {
  cluster: string;
  group: string;
}

/** The usable clusters of the groups before the one in use. */
export function passedOverClusters(
  binding: Binding,
  members: Members,
  scheduler: Scheduler,
): PassedOver[] {
  const { placement, clusters = [] } = binding.spec;
  const groups = earlierGroups(binding);
  if (!placement || groups.length === 0) return [];
  const request = requestFor(binding, placement, clusters, false, scheduler);
  return groups.flatMap((group) =>
    filterClusters(members, { ...request, group })
      .filter(
        ({ member, exclusion }) =>
          !exclusion && member.isReady && !request.current.has(member.name),
      )
      .map(({ member }) => ({ cluster: member.name, group: group.affinityName })),
  );
}

export function describePassedOver(passedOver: readonly PassedOver[], binding: Binding): string {
  const clusters = [...new Set(passedOver.map(({ cluster }) => cluster))];
  const groups = [...new Set(passedOver.map(({ group }) => `"${group}"`))];
  const are = clusters.length === 1 ? 'is' : 'are';
  return `${listed(clusters)}, of the earlier group ${listed(groups)}, ${are} usable and passed over: Karmada resumes from "${observedGroup(binding)}", which it last used`;
}
