import type { Session } from '../../cli/session.ts';
import { Failure } from '../../base/errors.ts';
import {
  findCustomizations,
  readStoredCustomization,
  type Customization,
} from '../../interpreter/customization.ts';
import { CASES_FOLDER } from '../../interpreter/testing/suites.ts';
import { isObject, textAt, type JsonObject } from '../../base/json.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { readManifests } from '../../kube/files/manifests.ts';
import { count } from '../../base/text.ts';
import type { ObjectSource } from './options.ts';

export async function loadCustomizations(
  names: string[],
  { filename, recursive }: { filename: string[]; recursive: boolean },
  session: Session,
): Promise<Customization[]> {
  const { host, printer } = session;
  if (names.length === 0) {
    const manifests = await readManifests(filename, host, {
      recursive,
      skips: (folder) => folder === CASES_FOLDER,
    });
    return findCustomizations(manifests, printer.warn, printer.note);
  }
  const { client } = await session.karmada();
  const read = async (name: string) => {
    const value = await client.read<JsonObject>(CUSTOMIZATIONS, { name });
    return readStoredCustomization(name, value, printer.warn);
  };
  return Promise.all(names.map(read));
}

export async function loadObject(from: ObjectSource, session: Session): Promise<JsonObject> {
  if ('file' in from) return readOneObject(from.file, session);
  const fleet = await session.server();
  const resource = await fleet.resolveType(from.type);
  const key = { namespace: fleet.namespace, name: from.name };
  const value = await fleet.client.read<JsonObject>(resource, key);
  // kubectl hides them too, and they would drown the result.
  if (isObject(value.metadata)) delete value.metadata.managedFields;
  return value;
}

async function readOneObject(file: string, { host }: Session): Promise<JsonObject> {
  const manifests = await readManifests([file], host);
  const [manifest] = manifests;
  if (!manifest || manifests.length > 1) {
    const message = `holds ${count(manifests.length, 'object')}, and the rule takes exactly one`;
    throw new Failure(message, { location: { file } });
  }
  const { value, source } = manifest;
  const missing = ['kind', 'apiVersion'].find((field) => !textAt(value, field));
  if (isObject(value) && missing === undefined) return value;
  throw new Failure(`the object has no ${missing}`, { location: source.locate(value) });
}
