// The screen acts by running the commands themselves, with their previews and refusals.
import { PROGRAM } from '../cli/help.ts';
import { parseCommandLine } from '../cli/parse.ts';
import { Session } from '../cli/session.ts';
import { groupBy } from '../base/collections.ts';
import { Failure, Interrupted } from '../base/errors.ts';
import type { Binding } from '../karmada/api/binding.ts';
import { groupOf } from '../kube/objects.ts';
import { line, toned } from '../terminal/lines.ts';
import type { ActionName } from './screen/tab.ts';
import { FAILOVER_COMMANDS } from '../commands/failover/index.ts';
import { rebalance } from '../commands/rebalance.ts';

const WORDS: Record<ActionName, string[]> = {
  rebalance: ['rebalance'],
  evict: ['failover', 'evict'],
  release: ['failover', 'release'],
};

export function onWorkloads(
  action: ActionName,
  bindings: Binding[],
  cluster: string | undefined,
): string[][] {
  const named = ({ spec: { resource } }: Binding) =>
    `${[resource.kind.toLowerCase(), groupOf(resource.apiVersion)].filter(Boolean).join('.')}/${resource.name}`;
  return [...groupBy(bindings, ({ metadata }) => metadata.namespace)].map(([namespace, own]) => [
    ...WORDS[action],
    ...own.map(named),
    ...(namespace ? ['-n', namespace] : []),
    ...(cluster ? [`--cluster=${cluster}`] : []),
  ]);
}

export function onClusters(
  action: ActionName,
  clusters: string[],
  namespace: string | undefined,
): string[][] {
  return clusters.map((cluster) => [
    ...WORDS[action],
    '--all',
    namespace ? `--namespace=${namespace}` : '-A',
    `--cluster=${cluster}`,
  ]);
}

export async function runCommands(
  commandLines: string[][],
  { context, printer, globals }: Session,
): Promise<void> {
  for (const words of commandLines) {
    await printer.lines('stderr', [line(toned('strong', `$ ${PROGRAM} ${words.join(' ')}`))]);
    try {
      const {
        command,
        args,
        flags,
        globals: { namespace },
      } = parseCommandLine(words, [rebalance, ...FAILOVER_COMMANDS]);
      await command?.run(args, flags, new Session(context, printer, { ...globals, namespace }));
    } catch (error) {
      // Ctrl-C at a confirmation only declines it.
      if (error instanceof Interrupted && !context.signal.aborted) return;
      if (!(error instanceof Failure)) throw error;
      printer.failure(error);
    }
  }
}
