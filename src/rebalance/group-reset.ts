// Clears a binding's observed affinity group before a trigger, and puts it back if none follows.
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
import { isTriggered } from '../scheduler/reasons.ts';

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

  /** Gives the binding against which the trigger must be written. */
  async clear(binding: Binding, options: WriteOptions): Promise<Binding> {
    if (!isOnLaterGroup(binding)) return binding;
    if (!options.dryRun) this.original = binding;
    return validateOrThrow(bindingSchema, await this.write(binding, null, options));
  }

  /** Otherwise its next scaling would move it, with no preview. This outlasts a Ctrl-C. */
  async putBack(): Promise<void> {
    const { client, original } = this;
    const group = original && observedGroup(original);
    if (!original || !group) return;
    const attempt = async (signal: AbortSignal) => {
      const binding = await reread(client, original, signal);
      if (observedGroup(binding) === undefined && !isTriggered(binding)) {
        await this.write(binding, group, { signal });
      }
    };
    const limit = {
      milliseconds: PUT_BACK_WITHIN,
      signal: new AbortController().signal,
      exceeded: () => new Failure('the server did not answer'),
    };
    const result = await catchFailure(
      client.clock.withTimeLimit(limit, (signal) =>
        retryOnConflict(() => attempt(signal), client.clock, signal),
      ),
    );
    if (!(result instanceof Failure)) return;
    this.warn(
      `${describeWorkloadOf(original)} may have lost its affinity group "${group}", and would then start at the first one when it is next scheduled: ${result.message}`,
    );
  }

  private write(binding: Binding, group: string | null, options: WriteOptions) {
    const changes = { status: { schedulerObservingAffinityName: group } };
    return this.client.patch(resourceOf(binding), binding, changes, {
      ...options,
      subresource: 'status',
    });
  }
}
