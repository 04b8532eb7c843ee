// Keeps a survey current. It is made again only when a watch has seen a change.
import type { Fleet } from '../karmada/fleet/fleet.ts';
import { WatchedFleet } from '../karmada/fleet/watched-fleet.ts';
import type { Subjects } from './subjects.ts';
import type { Survey, Surveyor } from './survey.ts';

/** A file never changes. */
export function following(
  fleet: Fleet,
  surveyor: Surveyor,
  subjects: Subjects,
): () => Promise<Survey> {
  const revisionNow = () => (fleet instanceof WatchedFleet ? fleet.revision : 0);
  let last: { revision: number; survey: Survey } | undefined;
  return async () => {
    const revision = revisionNow();
    if (last?.revision !== revision) last = { revision, survey: await surveyor.survey(subjects) };
    else if (fleet instanceof WatchedFleet) await fleet.requireAnswer();
    return last.survey;
  };
}
