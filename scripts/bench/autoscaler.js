// Times `fhpa explain` and `fhpa simulate`, each against a tenth of its work.
import path from 'node:path';
import { autoscaler } from '../../test/support/autoscalers.js';
import { deployment } from '../../test/support/objects.js';
import { answer, startProxy } from '../../test/support/proxy.js';
import { directoryWith } from '../../test/support/run.js';
import { withControlPlane } from '../with-control-plane.js';
import { autoscaledFleet } from './autoscaled-fleet.js';
import { BINARY } from './measure.js';
import { servePage } from './pages.js';
import { race, report } from './race.js';

const DAY = 86_400;
const YEAR = 365 * DAY;

const saved = (name, content) => path.join(directoryWith({ [name]: content }), name);

const explain = (...flags) => [BINARY, 'fhpa', 'explain', '-A', ...flags];

function explainOfFile(fleet) {
  return explain('--snapshot', saved('fleet.json', JSON.stringify(fleet.asSnapshot())));
}

/** A proxy plays the fleet's lists and its members. */
async function explainOfServer(fleet, plane, scope) {
  const proxy = await startProxy(scope, plane, (request, response) => {
    const url = new URL(request.url, 'https://proxy');
    if (url.pathname.includes('/proxy/')) return fleet.answerAsMember(url, response);
    const [last, name] = url.pathname.split('/').reverse();
    if (last === 'scale') return answer(response, 200, fleet.scaleOf(name));
    return last in fleet.lists && servePage(fleet.lists[last], url, response);
  });
  const kubeconfig = saved('config', plane.kubeconfig({ cluster: proxy.cluster }));
  return explain('--kubeconfig', kubeconfig, '--cache-dir', directoryWith());
}

async function raceExplanations(origin, commandFor) {
  for (const [where, namespacesOf] of Object.entries({
    'one namespace': () => 1,
    'a namespace each': (count) => count,
  })) {
    const [few, many] = [100, 1000].map((count) => autoscaledFleet(count, namespacesOf(count)));
    const times = await race(3, { few: await commandFor(few), many: await commandFor(many) });
    report(`fhpa explain ${origin}, 1,000 in ${where}`, times.many, times.few.time, '100');
  }
}

export async function benchExplain() {
  await raceExplanations('from a file', explainOfFile);
  await withControlPlane(async (plane) => {
    const cleanups = [];
    const scope = { after: (cleanup) => cleanups.push(cleanup) };
    try {
      await raceExplanations('from a server', (fleet) => explainOfServer(fleet, plane, scope));
    } finally {
      for (const cleanup of cleanups) cleanup();
    }
  });
}

/** A row a minute: a daily wave that needs 4 to 20 pods, with a ripple on it. */
function loadOf(span) {
  const rows = Array.from({ length: span / 60 }, (_, minute) => {
    const wave = Math.sin((2 * Math.PI * minute * 60) / DAY);
    return `${minute * 60},${Math.round(600 + 350 * wave + 50 * Math.sin(minute))}m\n`;
  });
  return `seconds,cpu\n${rows.join('')}`;
}

export async function benchSimulate() {
  const items = [autoscaler(), deployment('web', { replicas: 10 })];
  const fleet = saved('fleet.json', JSON.stringify({ kind: 'List', items }));
  const simulate = (span) => [
    BINARY,
    ...'fhpa simulate web --pod-startup 30s'.split(' '),
    `--snapshot=${fleet}`,
    `--load=${saved('load.csv', loadOf(span))}`,
  ];
  const { year, tenth } = await race(3, { tenth: simulate(YEAR / 10), year: simulate(YEAR) });
  report("fhpa simulate, a year's load", year, tenth.time, 'a tenth of it');
}
