// Carries one decision out: the history, then the scale, then the status.
import { isDeepStrictEqual } from 'node:util';
import type { Runtime } from '../../controller/runtime.ts';
import { Failure, catchFailure } from '../../base/errors.ts';
import { AUTOSCALERS } from '../../karmada/api/resources.ts';
import { isConflict } from '../../kube/api/errors.ts';
import { formatDuration } from '../../kube/duration.ts';
import type { Condition } from '../../kube/objects.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { blocksScaling, condition } from '../calculator/conditions.ts';
import { historyAfter, type ScaleDecision } from '../calculator/decide.ts';
import type { Algorithm } from '../calculator/defects.ts';
import {
  ALGORITHM,
  HISTORY,
  isWorthSaving,
  recordedAlgorithm,
  savedHistory,
  type History,
} from '../calculator/history.ts';
import type { LiveSource } from '../inputs/live-source.ts';
import { rulesFor } from '../calculator/limits.ts';
import { describeMetric } from '../calculator/metrics.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { autoscalerSchema, type Autoscaler } from '../schemas.ts';
import { statusAfter } from './status.ts';

function causeOf(
  { desired, winner, limits }: ScaleDecision,
  { spec }: Autoscaler,
  current: number,
) {
  const limit = limits.at(-1);
  // Without `behavior`, the window's highest proposal wins even if it is above the current count.
  if (limit?.reason === 'ScaleDownStabilized' && desired > current) {
    return `the highest proposal of the last ${formatDuration(rulesFor(spec, 'scaleDown').window)}`;
  }
  return limit?.by ?? (winner && describeMetric(winner.metric));
}

export class Scaler {
  private readonly runtime: Runtime;
  private readonly source: LiveSource;
  private readonly algorithm: Algorithm;
  private readonly rescales: ReturnType<Runtime['counter']>;

  constructor(runtime: Runtime, source: LiveSource, algorithm: Algorithm) {
    this.runtime = runtime;
    this.source = source;
    this.algorithm = algorithm;
    this.rescales = runtime.counter('fhpa_rescales_total', 'Changes made to replica counts.');
  }

  /** Gives the history for the next sync. */
  async apply(input: AutoscalerInput, decision: ScaleDecision, now: number): Promise<History> {
    const expected = historyAfter(decision, input, now);
    // Saved first: after a crash, the policies may count a change that was not made, but miss none.
    const autoscaler = await this.saveHistory(input.autoscaler, expected, now);
    const outcome =
      decision.desired === input.current ? undefined : await this.rescale(input, decision);
    await this.setStatus(autoscaler, statusAfter(input, decision, outcome, now));
    for (const each of decision.conditions) {
      const { reason = '', message = '' } = each;
      if (!blocksScaling(each) && reason !== 'MemberUnreadable') continue;
      await this.runtime.recorder.recordOnce(autoscaler, { type: 'Warning', reason, message });
    }
    return outcome?.status === 'False' ? decision.history : expected;
  }

  async setStatus(autoscaler: Autoscaler, status: object): Promise<void> {
    const plain = (value: object) => JSON.parse(JSON.stringify(value)) as unknown;
    if (
      isDeepStrictEqual(plain({ ...autoscaler.status, ...status }), plain(autoscaler.status ?? {}))
    ) {
      return;
    }
    const options = { ...this.runtime.leading(), subresource: 'status' };
    await this.source.fleet.client.patch(AUTOSCALERS, autoscaler, { status }, options);
  }

  private async saveHistory(
    autoscaler: Autoscaler,
    history: History,
    now: number,
  ): Promise<Autoscaler> {
    const isRecorded = recordedAlgorithm(autoscaler) === this.algorithm;
    if (isRecorded && !isWorthSaving(savedHistory(autoscaler, now), history)) return autoscaler;
    const annotations = { [ALGORITHM]: this.algorithm, [HISTORY]: JSON.stringify(history) };
    const { client } = this.source.fleet;
    const written = await client.patch(
      AUTOSCALERS,
      autoscaler,
      { metadata: { annotations } },
      this.runtime.leading(),
    );
    return validateOrThrow(autoscalerSchema, written);
  }

  private async rescale(
    { autoscaler, current }: AutoscalerInput,
    decision: ScaleDecision,
  ): Promise<Condition> {
    const { desired } = decision;
    const failure = await catchFailure(this.writeScale(autoscaler, current, desired));
    if (isConflict(failure)) throw failure;
    const { recorder } = this.runtime;
    if (failure) {
      const { message } = failure;
      await recorder.recordOnce(autoscaler, {
        type: 'Warning',
        reason: 'FailedUpdateScale',
        message,
      });
      return condition('AbleToScale', false, 'FailedUpdateScale', message);
    }
    const cause = causeOf(decision, autoscaler, current);
    const message = `scaled from ${current} to ${desired}, by ${cause}`;
    await recorder.record(autoscaler, { type: 'Normal', reason: 'SuccessfulRescale', message });
    this.rescales.inc();
    return condition('AbleToScale', true, 'SucceededRescale', message);
  }

  /** Reads the scale again, since any update of the template's status changes its resourceVersion. */
  private async writeScale(autoscaler: Autoscaler, from: number, replicas: number): Promise<void> {
    const { source } = this;
    const scale = await source.scale(autoscaler);
    if (!scale || (scale.spec?.replicas ?? 0) !== from) {
      throw new Failure('the replicas changed while the metrics were read');
    }
    const resource = await source.resourceOf(autoscaler.spec.scaleTargetRef);
    await source.fleet.client.patch(
      resource,
      scale,
      { spec: { replicas } },
      { ...this.runtime.leading(), subresource: 'scale' },
    );
  }
}
