import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { captureAutoscalers } from '../autoscaler/inputs/capture.ts';
import { sourceOf } from '../autoscaler/inputs/source-of.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { allNamespacesFlag } from '../cli/common-flags.ts';
import { flag } from '../cli/flags.ts';
import { captureFleet, dropApplyMetadata } from '../karmada/fleet/snapshot/capture.ts';
import { writeYaml } from '../kube/yaml/write.ts';
import { count } from '../base/text.ts';

export const snapshot = defineCommand({
  name: 'snapshot',
  summary: 'Save a fleet to a file',
  description: `Save what --snapshot needs to give the same answers as the server, as an ordinary
    List. It holds no Secrets or managedFields, and of pods only what the autoscaler reads.

    It covers every namespace unless -n is given. A file is replaced in one step, is readable by you
    alone, and is gzipped if its name ends in .gz.`,
  usage: ['[FILE] [options]'],
  examples: [{ about: 'Save the fleet', line: 'snapshot fleet.json.gz' }],
  flags: {
    output: flag.choice({ short: 'o', describe: 'Default: json for a .json file, else yaml.' }, [
      'json',
      'yaml',
    ]),
    allNamespaces: { ...allNamespacesFlag, hidden: true },
  },
  maxArgs: 1,
  completes: 'files',

  async run([file = '-'], flags, session) {
    const { printer, globals, host } = session;
    const namespace = flags.allNamespaces ? undefined : globals.namespace;
    const fleet = await session.karmada();
    const items = [
      ...(await captureFleet(fleet, namespace, printer.warn)),
      ...(await captureAutoscalers(sourceOf(fleet, host.signal), namespace, printer.warn)),
    ];
    items.forEach(dropApplyMetadata);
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
