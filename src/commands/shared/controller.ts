// The flags and the set-up that both controllers share.
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import { createLog } from '../../controller/log.ts';
import type { Address } from '../../controller/probes.ts';
import type { Runtime } from '../../controller/runtime.ts';
import { Failure } from '../../base/errors.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { dryRunFlag } from '../../cli/common-flags.ts';

function parseAddress(text: string): Address {
  const [, host, port] = /^\[?(.*?)\]?:(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new Failure(`"${text}" is not an address, such as :8080`);
  }
  return { host: host || undefined, port: Number(port) };
}

export const LEASE_FLAGS = {
  leaseNamespace: flag.withDefault(
    'karmada-system',
    flag.string({ placeholder: 'NAME', describe: "The Lease's namespace." }),
  ),
  leaseName: flag.string({
    placeholder: 'NAME',
    describe: 'Replicas that share this name elect one leader.',
  }),
};

export const CONTROLLER_FLAGS = {
  dryRun: { ...dryRunFlag, describe: 'Only log what would be done. It takes no Lease.' },
  listen: flag.custom(
    { placeholder: '[HOST]:PORT', describe: 'Serve /healthz, /readyz and /metrics here.' },
    parseAddress,
  ),
  logFormat: flag.withDefault(
    'text',
    flag.choice({ describe: 'How logs are written, on stderr.' }, ['text', 'json']),
  ),
  ...LEASE_FLAGS,
  leaseDuration: flag.withDefault(
    '15s',
    flag.duration({ describe: "How long a dead leader's Lease lasts." }),
  ),
};

export interface ControllerSetup {
  name: string;
  workers: number;
}

export async function createRuntime(
  { name, workers }: ControllerSetup,
  flags: Values<typeof CONTROLLER_FLAGS>,
  session: Session,
): Promise<{ runtime: Runtime; fleet: LiveFleet }> {
  const { printer, globals, host } = session;
  if (flags.leaseDuration < 1000) throw new Failure('--lease-duration must be at least 1s');
  const fleet = await session.longRunningKarmada();
  const module = await import('../../controller/runtime.ts');
  const runtime = new module.Runtime({
    name,
    workers,
    client: fleet.client,
    log: createLog(flags.logFormat, host.clock, (text) => printer.text('stderr', text)),
    namespace: globals.namespace,
    dryRun: flags.dryRun !== 'none',
    lease: { namespace: flags.leaseNamespace, name: flags.leaseName ?? name },
    leaseDuration: flags.leaseDuration,
    listen: flags.listen,
    signal: host.signal,
  });
  return { runtime, fleet };
}
