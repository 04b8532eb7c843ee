import { Failure } from '../../base/errors.ts';
import type { Answer, Client } from '../../kube/api/client.ts';
import { isNotFound, isTransient } from '../../kube/api/errors.ts';
import { sleep, withTimeLimit } from '../../kube/time.ts';
import { validateOrThrow } from '../../kube/schema.ts';
import { bindingSchema } from '../api/binding-schema.ts';
import { describeWorkload, resourceOf, type Binding } from '../api/binding.ts';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 1000;

/** Reads a binding again and again, ever less often, through passing faults of the server. */
async function* readRepeatedly(
  client: Client,
  binding: Binding,
  signal: AbortSignal,
): AsyncGenerator<Answer<Binding>, never> {
  const deleted = () => new Failure(`${describeWorkload(binding.spec.resource)} was deleted`);
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    const answer = await client
      .read<unknown>(resourceOf(binding), binding.metadata, { signal })
      .catch((error: unknown) => {
        if (isTransient(error)) return undefined;
        throw isNotFound(error) ? deleted() : error;
      });
    if (answer) {
      const value = validateOrThrow(bindingSchema, answer.value);
      if (value.metadata.uid !== binding.metadata.uid) throw deleted();
      yield { ...answer, value };
    }
    await sleep(pause, signal);
  }
}

export async function reread(
  client: Client,
  binding: Binding,
  signal: AbortSignal,
): Promise<Binding> {
  const { value } = await client.read<unknown>(resourceOf(binding), binding.metadata, { signal });
  return validateOrThrow(bindingSchema, value);
}

export interface PollOptions {
  client: Client;
  /** Milliseconds; zero means no limit. */
  timeout: number;
  signal: AbortSignal;
}

/** Shows `step` each reading of a binding, until it gives a result or the time is up. */
export function pollUntil<T>(
  binding: Binding,
  { client, timeout, signal }: PollOptions,
  exceeded: (latest: Binding) => Failure,
  step: (reading: Answer<Binding>, signal: AbortSignal) => Promise<T | undefined> | T | undefined,
): Promise<T> {
  let latest = binding;
  const limit = { milliseconds: timeout, signal, exceeded: () => exceeded(latest) };
  return withTimeLimit(limit, async (limited) => {
    const readings = readRepeatedly(client, binding, limited);
    for (;;) {
      const { value: reading } = await readings.next();
      latest = reading.value;
      const result = await step(reading, limited);
      if (result !== undefined) return result;
    }
  });
}
