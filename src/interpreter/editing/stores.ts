// Where an edited customization lives: a file, or the server.
import path from 'node:path';
import { Failure } from '../../base/errors.ts';
import { fieldAt, isObject, textAt, type Json, type JsonObject } from '../../base/json.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import type { Client } from '../../kube/api/client.ts';
import { readFile } from '../../kube/files/inputs.ts';
import { manifestsIn, unwrapList } from '../../kube/files/manifests.ts';
import { replaceFile } from '../../kube/files/write.ts';
import type { Host } from '../../kube/host.ts';
import type { RawObject } from '../../kube/objects.ts';
import { rewriteYaml } from '../../kube/yaml/rewrite.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import { count } from '../../base/text.ts';
import { applyChanges, withChanges, type Draft } from './draft.ts';

export interface Stored {
  object: JsonObject;
  /** Throws if such changes can never be saved here. */
  admit?(changes: Draft): void;
  save(changes: Draft): Promise<void>;
}

/** Reads what is there now. */
export type Store = () => Promise<Stored>;

function onlyCustomization(values: Json[], file: string): JsonObject {
  const found = values
    .filter(isObject)
    .filter((value) => textAt(value, 'kind') === CUSTOMIZATIONS.kind);
  if (found[0] && found.length === 1) return found[0];
  throw new Failure(`holds ${count(found.length, 'customization')}, and --edit takes exactly one`, {
    location: { file },
  });
}

export function fileStore(file: string, host: Host): Store {
  return async () => {
    const source = await readFile(file, host, MAX_MANIFEST_BYTES);
    const values = manifestsIn(source, host.warn).map(({ value }) => value);
    return {
      object: onlyCustomization(values, file),
      async save(changes) {
        const text = rewriteYaml(source, (documents) =>
          applyChanges(onlyCustomization(documents.flatMap(unwrapList), file), changes),
        );
        await replaceFile(path.resolve(host.cwd, file), text);
      },
    };
  };
}

export function serverStore(name: string, client: Client): Store {
  return async () => {
    const object = await client.read<RawObject>(CUSTOMIZATIONS, { name });
    return {
      object,
      admit(changes) {
        if (changes.has('name')) throw new Failure('an object on the server cannot be renamed');
      },
      async save(changes) {
        const edited = withChanges(object, changes);
        const patch = [
          {
            op: 'add',
            path: '/metadata/resourceVersion',
            value: fieldAt(object, 'metadata', 'resourceVersion'),
          },
          { op: 'add', path: '/spec', value: edited.spec },
        ] as const;
        await client.patch(CUSTOMIZATIONS, object, [...patch]);
      },
    };
  };
}
