// What `status` and `wait` are about: workloads from the command line, or the objects of manifests.
import { Failure, UsageError } from '../../base/errors.ts';
import { flag, type Values } from '../../cli/flags.ts';
import type { Session } from '../../cli/session.ts';
import type { Subjects } from '../../diagnosis/subjects.ts';
import type { Fleet } from '../../karmada/fleet/fleet.ts';
import type { Selection } from '../../karmada/fleet/selection.ts';
import { readManifests, type Manifest } from '../../kube/files/manifests.ts';
import { resolveManifests } from '../../plan/change/written.ts';
import { resolveSelection } from '../../propagation/state/select.ts';
import { referenceTo } from '../../propagation/templates.ts';
import { SELECTION_FLAGS, selectionFrom } from '../shared/selection.ts';

export const SUBJECT_FLAGS = {
  ...SELECTION_FLAGS,
  filename: flag.list({
    placeholder: 'FILE',
    completes: 'files',
    short: 'f',
    describe:
      'The objects of this file, directory, glob, URL or -, and what its policies select. Repeatable.',
  }),
  recursive: flag.boolean({ short: 'R', describe: 'Search the directories of -f recursively.' }),
};

export type Asked = Selection | Manifest[];

/** Reads the files, and reaches no server. */
export async function askedFor(
  args: string[],
  flags: Values<typeof SUBJECT_FLAGS> & { cluster?: string },
  { host }: Session,
  options: { defaultsToAll: boolean },
): Promise<Asked> {
  const { filename, recursive, selector, all, allNamespaces, policy } = flags;
  if (filename.length === 0) return selectionFrom(args, flags, options);
  if (args.length > 0 || selector || all || allNamespaces || policy) {
    throw new UsageError('give either workloads or -f, not both');
  }
  const manifests = await readManifests(filename, host, { recursive, hidesSecrets: true });
  if (manifests.length === 0) throw new Failure(`there are no objects in ${filename.join(', ')}`);
  return manifests;
}

export async function subjectsOf(
  asked: Asked,
  fleet: Fleet,
  { globals }: Session,
): Promise<Subjects> {
  if (!Array.isArray(asked)) return resolveSelection(fleet, asked);
  const written = await resolveManifests(asked, { fleet, namespace: globals.namespace });
  return { objects: written.map(({ object }) => referenceTo(object)) };
}
