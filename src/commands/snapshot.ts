import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { captureAutoscalers } from '../autoscaler/inputs/capture.ts';
import { sourceOf } from '../autoscaler/inputs/source-of.ts';
import { count } from '../base/text.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { allNamespacesFlag } from '../cli/common-flags.ts';
import { flag } from '../cli/flags.ts';
import type { Session } from '../cli/session.ts';
import {
  captureFleet,
  dropApplyMetadata,
  widestScope,
  withWholeObjects,
} from '../karmada/fleet/snapshot/capture.ts';
import { writeHeader } from '../karmada/fleet/snapshot/format.ts';
import { groupKindOf, typeOf } from '../kube/kinds.ts';
import { writeYaml } from '../kube/yaml/write.ts';

const HOLDS_TEMPLATES =
  'the file holds pod templates and ConfigMaps, with any credentials written in them; the values of Secrets are left out';

async function capture(session: Session, namespace: string | undefined, withTemplates: boolean) {
  const { warn } = session.printer;
  const fleet = await session.karmada();
  const { header, objects } = await captureFleet(fleet, namespace, warn);
  const metrics = await captureAutoscalers(sourceOf(fleet, session.host.signal), namespace, warn);
  if (!withTemplates) return [writeHeader(header), ...objects, ...metrics];

  const { captureTemplates } = await import('../propagation/state/capture.ts');
  const { objects: whole, kinds } = await captureTemplates(fleet, objects, namespace, warn);
  warn(HOLDS_TEMPLATES);
  const wholeKinds = kinds.map((kind) => groupKindOf(typeOf(kind)));
  return [
    writeHeader({ ...header, resources: [...header.resources, ...kinds], wholeKinds, namespace }),
    ...withWholeObjects([...objects, ...metrics], whole),
  ];
}

export const snapshot = defineCommand({
  name: 'snapshot',
  summary: 'Save a fleet to a file',
  description: `Save what --snapshot needs to give the same answers as the server, as an ordinary
    List. It holds no Secrets or managedFields, and of pods only what the autoscaler reads. With
    --templates it holds whole objects, pod templates included, and Secrets without their values.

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
    allNamespaces: { ...allNamespacesFlag, hidden: true },
  },
  maxArgs: 1,
  completes: 'files',

  async run([file = '-'], flags, session) {
    const { printer, globals, host } = session;
    const namespace = flags.allNamespaces
      ? undefined
      : (globals.namespace ?? (await widestScope(await session.karmada(), printer.warn)));
    const items = await capture(session, namespace, flags.templates);
    for (const item of items) dropApplyMetadata(item, flags.templates);
    const list = { apiVersion: 'v1', kind: 'List', items };
    const format = flags.output ?? (/\.json(\.gz)?$/.test(file) ? 'json' : 'yaml');
    const text = format === 'json' ? `${JSON.stringify(list)}\n` : writeYaml(list);
    if (file === '-') {
      printer.text('stdout', text);
      return EXIT.success;
    }
    const { replaceFile, OWNER_ONLY } = await import('../kube/files/write.ts');
    await replaceFile(
      path.resolve(host.cwd, file),
      file.endsWith('.gz') ? gzipSync(text) : text,
      OWNER_ONLY,
    );
    printer.note(`Saved ${count(items.length, 'object')} to ${file}.`);
    return EXIT.success;
  },
});
