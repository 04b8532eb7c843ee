import { Failure } from '../errors.ts';
import type { Answer, Client } from '../kube/api/client.ts';
import { isNotFound, isTransient } from '../kube/api/errors.ts';
import { sleep } from '../kube/time.ts';
import { describeWorkload, resourceOf, type Binding } from './binding.ts';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 1000;

/** Reads a binding again and again, ever less often, through passing faults of the server. */
export async function* follow(
  client: Client,
  binding: Binding,
  signal: AbortSignal,
): AsyncGenerator<Answer<Binding>, never> {
  const deleted = () => new Failure(`${describeWorkload(binding.spec.resource)} was deleted`);
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    const answer = await client
      .read<Binding>(resourceOf(binding), binding.metadata, { signal })
      .catch((error: unknown) => {
        if (isTransient(error)) return undefined;
        throw isNotFound(error) ? deleted() : error;
      });
    if (answer && answer.value.metadata.uid !== binding.metadata.uid) throw deleted();
    if (answer) yield answer;
    await sleep(pause, signal);
  }
}
