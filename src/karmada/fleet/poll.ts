// Reads one binding again and again, for a command that waits on Karmada.
import { Failure } from '../../base/errors.ts';
import type { Client } from '../../kube/api/client.ts';
import { isNotFound, isTransient } from '../../kube/api/errors.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { bindingSchema } from '../api/binding-schema.ts';
import { describeWorkloadOf, resourceOf, type Binding } from '../api/binding.ts';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 1000;

export interface PollOptions {
  client: Client;
  /** Milliseconds; zero means no limit. */
  timeout: number;
  signal: AbortSignal;
}

export async function reread(
  client: Client,
  binding: Binding,
  signal: AbortSignal,
): Promise<Binding> {
  const object = await client.read<unknown>(resourceOf(binding), binding.metadata, { signal });
  return validateOrThrow(bindingSchema, object);
}

/** Undefined after a passing fault of the server. */
async function rereadIfReachable(client: Client, binding: Binding, signal: AbortSignal) {
  const deleted = () => new Failure(`${describeWorkloadOf(binding)} was deleted`);
  const current = await reread(client, binding, signal).catch((error: unknown) => {
    if (isTransient(error)) return undefined;
    throw isNotFound(error) ? deleted() : error;
  });
  if (current && current.metadata.uid !== binding.metadata.uid) throw deleted();
  return current;
}

/** Shows `look` the binding, ever less often, until it gives a result or the time is up. */
export function pollUntil<T>(
  binding: Binding,
  { client, timeout, signal }: PollOptions,
  exceeded: () => Failure,
  look: (current: Binding, signal: AbortSignal) => Promise<T | undefined> | T | undefined,
): Promise<T> {
  const limit = { milliseconds: timeout, signal, exceeded };
  return client.clock.withTimeLimit(limit, async (limited) => {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
      const current = await rereadIfReachable(client, binding, limited);
      const result = current && (await look(current, limited));
      if (result !== undefined) return result;
      await client.clock.sleep(pause, limited);
    }
  });
}

/** Those that have been deleted meanwhile are left out. */
export async function rereadAll(
  client: Client,
  bindings: Binding[],
  signal: AbortSignal,
): Promise<Binding[]> {
  const current = bindings.map((binding) =>
    reread(client, binding, signal).catch((error: unknown) => {
      if (isNotFound(error)) return [];
      throw error;
    }),
  );
  return (await Promise.all(current)).flat();
}
