import path from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { captureAutoscalers } from '../autoscaler/inputs/capture.ts';
import { sourceOf } from '../autoscaler/inputs/source-of.ts';
import { count } from '../base/text.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { allNamespacesFlag } from '../cli/common-flags.ts';
import { flag } from '../cli/flags.ts';
import type { Session } from '../cli/session.ts';
import { CLUSTERS } from '../karmada/api/resources.ts';
import {
  captureFleet,
  dropApplyMetadata,
  widestScope,
  withWholeObjects,
} from '../karmada/fleet/snapshot/capture.ts';
import { writeHeader, type Header } from '../karmada/fleet/snapshot/format.ts';
import { groupKindOf, isOfKind, typeOf } from '../kube/kinds.ts';
import { writeYaml } from '../kube/yaml/write.ts';
import { captureNodes, withNodes } from '../scheduler/nodes/capture.ts';
import { READING_NODES } from '../scheduler/nodes/read-nodes.ts';
import { checkNodesFlag, SCHEDULER_FLAGS, type SchedulerFlags } from './shared/model-flags.ts';

const HOLDS_TEMPLATES =
  'the file holds pod templates and ConfigMaps, with any credentials written in them; the values of Secrets are left out';

/** Writing cannot pause, and takes about half a second for this many objects. */
const SLOW_TO_WRITE = { json: 20_000, yaml: 2000 };

type Flags = Pick<SchedulerFlags, 'karmadaVersion' | 'estimator' | 'checkNodes'> & {
  templates: boolean;
};

function nodesFor({ estimator, checkNodes }: Flags): Header['nodes'] {
  if (estimator) return 'estimator';
  return checkNodes ? 'check' : undefined;
}

async function capture(session: Session, namespace: string | undefined, flags: Flags) {
  const { warn } = session.printer;
  const { signal, meter } = session.host;
  const fleet = await session.karmada();
  const { header: read, objects } = await captureFleet(fleet, namespace, warn);
  const karmadaVersion = flags.karmadaVersion ?? read.karmadaVersion;
  const header = { ...read, karmadaVersion, namespace, nodes: nodesFor(flags) };
  const clusters = header.nodes ? objects.filter((each) => isOfKind(each, CLUSTERS)) : [];
  const members = clusters.map(({ metadata }) => fleet.member(metadata.name));
  const metrics = await meter.during('Reading what autoscalers use', undefined, () =>
    captureAutoscalers(sourceOf(fleet, signal), namespace, warn),
  );
  const nodes = await meter.during(READING_NODES, undefined, (task) =>
    captureNodes(members, { signal, task }, warn),
  );
  const reduced = [...objects, ...withNodes(metrics, nodes)];
  if (!flags.templates) return [writeHeader(header), ...reduced];

  const { captureTemplates } = await import('../propagation/state/capture.ts');
  const { objects: whole, kinds } = await captureTemplates(fleet, objects, namespace, warn);
  warn(HOLDS_TEMPLATES);
  const wholeKinds = kinds.map((kind) => groupKindOf(typeOf(kind)));
  return [
    writeHeader({ ...header, resources: [...header.resources, ...kinds], wholeKinds }),
    ...withWholeObjects(reduced, whole),
  ];
}

export const snapshot = defineCommand({
  name: 'snapshot',
  summary: 'Save a fleet to a file',
  description: `Save what --snapshot needs to give the same answers as the server, as an ordinary
    List. It holds no Secrets or managedFields, and of pods only what the autoscaler and, with
    --estimator, the scheduler reads. With --templates it holds whole objects, pod templates
    included, and Secrets without their values.

    It covers every namespace unless -n is given. A file is replaced in one step, is readable by you
    alone, and is gzipped if its name ends in .gz.`,
  usage: ['[FILE] [options]'],
  examples: [
    { about: 'Save the fleet', line: 'snapshot fleet.json.gz' },
    { about: 'Save what a plan needs too', line: 'snapshot fleet.json.gz --templates' },
  ],
  flags: {
    output: flag.choice({ short: 'o', describe: 'Default: json for a .json file, else yaml.' }, [
      'json',
      'yaml',
    ]),
    templates: flag.boolean({
      describe: 'Add the templates, override policies and Works, for plan, render and status.',
    }),
    estimator: {
      ...SCHEDULER_FLAGS.estimator,
      describe: "The scheduler has estimators: add members' Nodes and Pods, and predict by them.",
    },
    checkNodes: { ...checkNodesFlag, describe: 'Add them for --check-nodes alone.' },
    karmadaVersion: SCHEDULER_FLAGS.karmadaVersion,
    allNamespaces: { ...allNamespacesFlag, hidden: true },
  },
  maxArgs: 1,
  completes: 'files',

  async run([file = '-'], flags, session) {
    const { printer, globals, host } = session;
    const namespace = flags.allNamespaces
      ? undefined
      : (globals.namespace ?? (await widestScope(await session.karmada(), printer.warn)));
    const items = await capture(session, namespace, flags);
    for (const item of items) dropApplyMetadata(item, flags.templates);
    const list = { apiVersion: 'v1', kind: 'List', items };
    const format = flags.output ?? (/\.json(\.gz)?$/.test(file) ? 'json' : 'yaml');
    const text = await host.meter.during('Writing the snapshot', undefined, (task) => {
      if (items.length > SLOW_TO_WRITE[format]) task.announce();
      return format === 'json' ? `${JSON.stringify(list)}\n` : writeYaml(list);
    });
    if (file === '-') {
      printer.text('stdout', text);
      return EXIT.success;
    }
    const { replaceFile, OWNER_ONLY } = await import('../kube/files/write.ts');
    const content = file.endsWith('.gz')
      ? await host.meter.during('Compressing the snapshot', undefined, () => promisify(gzip)(text))
      : text;
    host.signal.throwIfAborted();
    await replaceFile(path.resolve(host.cwd, file), content, OWNER_ONLY);
    printer.note(`Saved ${count(items.length, 'object')} to ${file}.`);
    return EXIT.success;
  },
});
