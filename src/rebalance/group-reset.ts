// Clears a binding's observed affinity group before a trigger, and puts it back if no scheduling follows.
import { catchFailure, Failure, type Warn } from '../base/errors.ts';
import { bindingSchema } from '../karmada/api/binding-schema.ts';
import {
  describeWorkloadOf,
  isOnLaterGroup,
  observedGroup,
  resourceOf,
  type Binding,
} from '../karmada/api/binding.ts';
import { reread } from '../karmada/fleet/poll.ts';
import type { Client, WriteOptions } from '../kube/api/client.ts';
import { retryOnConflict } from '../kube/api/retry.ts';
import { validateOrThrow } from '../kube/schema.ts';
import { writeGroup, type GroupChange, type Write } from '../moves/step.ts';

const PUT_BACK_WITHIN = 5000;

export class GroupReset {
  private readonly client: Client;
  private readonly warn: Warn;
  /** The binding as it was, from the moment when its group may have been cleared. */
  private original: Binding | undefined;

  constructor(client: Client, warn: Warn) {
    this.client = client;
    this.warn = warn;
  }

  concerns(binding: Binding): boolean {
    return this.original !== undefined || isOnLaterGroup(binding);
  }

  /** Gives the binding against which the trigger must be written. */
  async clear(binding: Binding, options: WriteOptions): Promise<Binding> {
    if (!options.dryRun) this.original = binding;
    return this.setGroup(binding, null, options);
  }

  /**
   * Left cleared, it would later be scheduled from the first group, with no preview. Says whether
   * there was something to put back, and it is back. This outlasts a Ctrl-C.
   */
  async putBack(): Promise<boolean> {
    const { client, original } = this;
    if (!original) return false;
    const limit = {
      milliseconds: PUT_BACK_WITHIN,
      signal: new AbortController().signal,
      exceeded: () => new Failure('the server did not answer'),
    };
    const result = await catchFailure(
      client.clock.withTimeLimit(limit, (signal) =>
        retryOnConflict(() => this.restore(original, signal), client.clock, signal),
      ),
    );
    if (result instanceof Failure) this.warnIfCleared(result.message);
    return result === true;
  }

  warnIfCleared(cause: string): void {
    const { original } = this;
    if (!original) return;
    this.warn(
      `${describeWorkloadOf(original)} may be left without its affinity group "${observedGroup(original)}", and so start at the first one when it is next scheduled: ${cause}`,
    );
  }

  /** The trigger goes first, since on the old group it would do what nobody has previewed. */
  private async restore(original: Binding, signal: AbortSignal): Promise<boolean> {
    let binding = await reread(this.client, original, signal);
    // The scheduler has succeeded after all, or the group was never cleared.
    if (observedGroup(binding) !== undefined) return false;
    const { rescheduleTriggeredAt = null } = original.spec;
    if ((binding.spec.rescheduleTriggeredAt ?? null) !== rescheduleTriggeredAt) {
      const changes = { spec: { rescheduleTriggeredAt } };
      binding = await this.patch(binding, changes, { signal });
    }
    await this.setGroup(binding, observedGroup(original), { signal });
    return true;
  }

  private async setGroup(binding: Binding, group: GroupChange, options: WriteOptions) {
    const write = writeGroup(binding, group);
    if (!write) return binding;
    return this.patch(binding, write.changes, { ...options, subresource: write.subresource });
  }

  private async patch(binding: Binding, changes: Write['changes'], options: WriteOptions) {
    const written = await this.client.patch(resourceOf(binding), binding, changes, options);
    return validateOrThrow(bindingSchema, written);
  }
}
