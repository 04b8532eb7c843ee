import { defineCommand, EXIT } from '../cli/command.ts';
import { dryRunFlag, yesFlag } from '../cli/common-flags.ts';
import { flag, type Values } from '../cli/flags.ts';
import { canAsk, requireConsent, withProgress } from '../cli/interaction.ts';
import type { Session } from '../cli/session.ts';
import { Failure, settle, UsageError } from '../errors.ts';
import { describeWorkload, type Binding } from '../karmada/binding.ts';
import { findBinding } from '../karmada/find-binding.ts';
import { liveFleet, requireKarmada, type LiveFleet } from '../karmada/fleet.ts';
import { parseResourceArguments } from '../kube/resource-names.ts';
import { obstacleTo } from '../rebalance/obstacles.ts';
import { awaitScheduling, trigger } from '../rebalance/trigger.ts';
import { count } from '../text.ts';
import { line, toned } from '../ui/lines.ts';
import { describePlacement } from '../ui/placement.ts';

const FLAGS = {
  yes: yesFlag,
  dryRun: dryRunFlag,
  wait: flag.boolean({ describe: 'Wait for the scheduler, and report what it did.' }, true),
  timeout: flag.withDefault(
    '2m',
    flag.duration({ describe: 'How long to wait; 0 means no limit.' }),
  ),
};

type Options = Values<typeof FLAGS>;

export const rebalance = defineCommand({
  name: 'rebalance',
  summary: 'Schedule workloads afresh, as if they were new',
  description: `Schedule workloads afresh, as if they were new, and report what the scheduler did.

    Karmada leaves replicas where they are when a cluster recovers or grows. This asks it to
    divide them again.`,
  usage: ['(TYPE NAME... | TYPE/NAME...) [options]'],
  examples: [{ about: 'Rebalance a Deployment', line: 'rebalance deployment nginx' }],
  flags: FLAGS,
  maxArgs: Infinity,

  async run(args, options, session) {
    const { objects } = parseResourceArguments(args);
    if (objects.length === 0) throw new UsageError('name the workloads: TYPE NAME or TYPE/NAME');
    const { printer } = session;
    const connection = await session.connect();
    await requireKarmada(connection);
    const fleet = liveFleet(connection, printer.warn);

    const failures: Failure[] = [];
    const fail = (failure: Failure) => {
      printer.failure(failure);
      failures.push(failure);
    };
    const bindings = new Map<string | undefined, Binding>();
    for (const named of objects) {
      const found = await settle(findBinding(fleet, named));
      const chosen = found instanceof Failure ? found : (obstacleTo(found) ?? found);
      if (chosen instanceof Failure) fail(chosen);
      else bindings.set(chosen.metadata.uid, chosen);
    }

    if (options.dryRun === 'none' && bindings.size > 0 && !options.yes && canAsk(session)) {
      const placements = [...bindings.values()].map(({ spec }) =>
        line(
          toned('strong', describeWorkload(spec.resource)),
          ` runs on ${describePlacement(spec.clusters)}`,
        ),
      );
      await printer.lines('stderr', placements);
      await requireConsent(session, `Rebalance ${count(bindings.size, 'workload')}?`);
    }
    for (const binding of bindings.values()) {
      const outcome = await settle(rebalanceOne(binding, fleet, options, session));
      if (outcome instanceof Failure) fail(outcome);
    }
    return failures.length > 0 ? EXIT.failure : EXIT.success;
  },
});

async function rebalanceOne(
  binding: Binding,
  fleet: LiveFleet,
  options: Options,
  session: Session,
) {
  const { printer, host } = session;
  const workload = describeWorkload(binding.spec.resource);
  const before = describePlacement(binding.spec.clusters);
  const after = await withProgress(session, async (report) => {
    if (options.dryRun === 'client') return undefined;
    const settings = {
      client: fleet.client,
      timeout: options.timeout,
      signal: host.signal,
      dryRun: options.dryRun === 'server',
      onWait: (reason: string) => report([line(`${workload}: waiting for ${reason}`)]),
    };
    const triggered = await trigger(binding, settings);
    return options.wait && !settings.dryRun ? awaitScheduling(triggered, settings) : undefined;
  });
  if (options.dryRun !== 'none') {
    await printer.lines('stdout', [
      line(`would rebalance ${workload}, now on ${before} (dry run)`),
    ]);
    return;
  }
  const result = after ? describePlacement(after.spec.clusters) : 'not waited for';
  printer.note(`${workload}: ${before} -> ${result}`);
  await printer.lines('stdout', [line(`successfully rebalance ${workload}`)]);
}
