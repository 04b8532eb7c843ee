// Writes rendered manifests as a folder for each cluster.
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { Failure, messageOf } from '../../base/errors.ts';
import { count, listed } from '../../base/text.ts';
import type { Session } from '../../cli/session.ts';
import type { RenderedManifest } from '../../plan/rendered.ts';
import type { Showing } from '../../views/plan/manifests.ts';
import { fileOf, renderedYaml } from '../../views/plan/render.ts';

async function makeFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new Failure(`cannot make the folder ${folder}: ${messageOf(error)}`);
  });
}

/** It deletes nothing, and names what else a checker would find there. */
export async function writeManifests(
  directory: string,
  manifests: readonly RenderedManifest[],
  showing: Showing,
  { host, printer }: Session,
): Promise<void> {
  const { replaceFile, OWNER_ONLY } = await import('../../kube/files/write.ts');
  const root = path.resolve(host.cwd, directory);
  await makeFolder(root);
  const written = new Set<string>();
  for (const rendered of manifests) {
    const [folder, file] = fileOf(rendered);
    const mode = rendered.workload.kind === 'Secret' ? OWNER_ONLY : undefined;
    await makeFolder(path.join(root, folder));
    await replaceFile(path.join(root, folder, file), renderedYaml(rendered, showing), mode);
    written.add(path.join(folder, file));
  }
  const present = await readdir(root, { recursive: true });
  const others = present.filter((file) => file.endsWith('.yaml') && !written.has(file)).sort();
  if (others.length > 0) {
    printer.warn(`${directory} also holds ${listed(others)}, which this run did not write`);
  }
  printer.note(`Wrote ${count(written.size, 'manifest')} to ${directory}.`);
}
