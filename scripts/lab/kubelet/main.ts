// Stands in for the kubelet, kube-scheduler, a volume provisioner and metrics-server in every
// member. No container runs: Pods are only objects, which Kubernetes's own controllers make.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ApiError, type Stored } from '../api.ts';
import { messageOf } from '../errors.ts';
import { Lab } from '../lab.ts';
import { portsFrom } from '../ports.ts';
import { watchMember, type Member, type Part, type Write } from './member.ts';
import { serveMetrics } from './metrics.ts';
import { runPods } from './pods.ts';
import { provideVolumes } from './volumes.ts';

const PARTS: Part[] = [runPods, provideVolumes];
const PASS_MS = 200;

/** The object has changed or gone, and the watch will bring that news. */
function isOutdated(error: unknown): boolean {
  return error instanceof ApiError && [404, 409].includes(error.status);
}

async function simulate(member: Member): Promise<never> {
  const handled = new WeakSet<Stored>();
  const limit = pLimit(8);
  const send = async ({ cause, method, path, body }: Write) => {
    try {
      await member.api.request(method, path, body);
      handled.add(cause);
    } catch (error) {
      if (isOutdated(error)) handled.add(cause);
      else console.error(`${member.name}: ${messageOf(error)}`);
    }
  };
  for (;;) {
    await sleep(PASS_MS);
    if (!member.pods.isCurrent) continue;
    const writes = PARTS.flatMap((part) => part(member)).filter(({ cause }) => !handled.has(cause));
    await limit.map(writes, send);
  }
}

const lab = new Lab(process.argv[2] ?? '');
const ports = portsFrom(lab.settings.firstPort);
const fleet = lab.members.map((name) => watchMember(lab, name));
for (const [index, member] of fleet.entries()) serveMetrics(member, fleet, ports.metrics(index));
await Promise.all(fleet.map(simulate));
