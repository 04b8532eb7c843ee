// Says why a fresh scheduling would leave a workload where it is.
import type { Attempt } from '../scheduler/pass.ts';
import type { Prediction } from '../scheduler/predict.ts';
import { describeExclusion } from '../scheduler/explain/messages.ts';

const MAX_REASONS = 3;

/** The clusters that the policy would allow, but something else keeps out. */
function barredClusters({ admitted }: Attempt): string[] {
  return admitted
    .map(({ member, exclusion }) => exclusion && `${member.name} ${describeExclusion(exclusion)}`)
    .filter((reason) => reason !== undefined);
}

export function unchangedReasonOf({ passes: [pass], failure }: Prediction): string {
  if (failure) return `scheduling would fail: ${failure.message}`;
  const barred = [...new Set(pass?.attempts.flatMap(barredClusters))];
  const { selection, candidates = [], request } = pass?.decisive ?? {};
  const reasons = barred.slice(0, MAX_REASONS);
  if (barred.length > MAX_REASONS) reasons.push(`${barred.length - MAX_REASONS} more are kept out`);
  if (selection && selection.chosen.length < candidates.length) {
    reasons.unshift('the spread constraints prefer the clusters that hold it now');
  }
  if (reasons.length > 0) return reasons.join('; ');
  if (request?.strategy === 'aggregated') {
    return 'it is already packed into the clusters with most room';
  }
  return 'it is already placed as its policy asks';
}
