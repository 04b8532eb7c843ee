// Loads customizations and objects from where the flags say: files, or the server.
import type { JsonObject } from '../../base/json.ts';
import type { Session } from '../../cli/session.ts';
import {
  findCustomizations,
  readStoredCustomization,
  type Customization,
} from '../../interpreter/customization.ts';
import {
  readLiveObject,
  readMemberObject,
  readObjectFile,
} from '../../interpreter/input-object.ts';
import { CASES_FOLDER } from '../../interpreter/testing/suites.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { readManifests } from '../../kube/files/manifests.ts';
import type { ObjectSource } from './options.ts';

export async function loadCustomizations(
  names: string[],
  { filename, recursive }: { filename: string[]; recursive: boolean },
  session: Session,
  warnOfField = session.printer.warn,
): Promise<Customization[]> {
  const { host, printer } = session;
  if (names.length === 0) {
    const manifests = await readManifests(filename, host, {
      recursive,
      skips: (folder) => folder === CASES_FOLDER,
    });
    return findCustomizations(manifests, printer.warn, printer.note, warnOfField);
  }
  const { client } = await session.karmada();
  const read = async (name: string) => {
    const value = await client.read<JsonObject>(CUSTOMIZATIONS, { name });
    return readStoredCustomization(name, value, warnOfField);
  };
  return Promise.all(names.map(read));
}

export async function loadObject(from: ObjectSource, session: Session): Promise<JsonObject> {
  if ('file' in from) return readObjectFile(from.file, session.host);
  if (from.cluster === undefined) return readLiveObject(from, await session.server());
  return readMemberObject(from, from.cluster, await session.karmada(), session.host.signal);
}
