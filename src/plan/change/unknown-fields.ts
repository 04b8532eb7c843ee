// The fields of a manifest that its kind does not have, where that can be told without a server.
import { describeLocation, type Warn } from '../../base/errors.ts';
import { describePath, withField, type JsonObject, type Path } from '../../base/json.ts';
import { didYouMean } from '../../base/text.ts';
import { overridePolicySchema, policySchema } from '../../karmada/api/policy.ts';
import type { Release } from '../../karmada/api/releases.ts';
import {
  describeKarmadaVersion,
  releasesOf,
  type KarmadaVersion,
} from '../../karmada/api/version.ts';
import type { RawObject } from '../../kube/objects.ts';
import { unknownFields, type Schema } from '../../kube/schema.ts';
import { valuesMatching } from '../../propagation/admission/violation.ts';
import { applyPatch } from '../../propagation/overrides/json-patch.ts';
import { roleOf, type EditRole } from './edit.ts';
import { locationOf, refusalOf, type ChangeObject } from './written.ts';

const METADATA = [
  'annotations',
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'finalizers',
  'generateName',
  'generation',
  'labels',
  'managedFields',
  'name',
  'namespace',
  'ownerReferences',
  'resourceVersion',
  'selfLink',
  'uid',
];

const SCHEMAS: Partial<Record<EditRole, Schema<unknown>>> = {
  policy: policySchema,
  override: overridePolicySchema,
};

function inPolicy(object: RawObject): { path: Path; known: string[] }[] {
  const schema = SCHEMAS[roleOf(object)];
  const found = schema ? unknownFields(schema, object) : [];
  return found.filter(({ path: [field] }) => field !== 'metadata' && field !== 'status');
}

/** Those of a policy's fields that came after this release. */
function tooNewFor(release: Release, object: RawObject): Path[] {
  const patterns = [
    ...(release.hasWorkloadAffinity ? [] : ['workloadAffinity']),
    ...(release.hasOverflowAffinities ? [] : ['clusterAffinities.*.overflowAffinities']),
  ];
  return (roleOf(object) === 'policy' ? patterns : [])
    .flatMap((pattern) => valuesMatching(object, `spec.placement.${pattern}`))
    .map(({ path }) => path);
}

/** Throws at the first, as kubectl does, unless it is to warn of each. A policy's schema drops its own. */
export function withKnownFields(
  written: ChangeObject,
  {
    isLenient,
    warn,
    karmadaVersion,
  }: { isLenient: boolean; warn: Warn; karmadaVersion: KarmadaVersion },
): JsonObject {
  const { object, manifest } = written;
  const inMetadata = Object.keys(object.metadata)
    .filter((key) => !METADATA.includes(key))
    .map((key) => ({ path: ['metadata', key], known: METADATA }));
  for (const { path, known } of [...inMetadata, ...inPolicy(object)]) {
    const guess = didYouMean(String(path.at(-1)), known);
    const hint = guess ?? `the fields there are ${known.join(', ')}; --validate=warn leaves it out`;
    if (!isLenient) {
      throw refusalOf(written, { path, problem: 'is not a field that Karmada has', hint });
    }
    const where = describeLocation(locationOf(manifest, path));
    warn(`${where}: Karmada drops the field ${describePath(path)}${guess ? `; ${guess}` : ''}`);
  }
  const tooNew = tooNewFor(releasesOf(karmadaVersion)[0], object);
  const karmada = `Karmada ${describeKarmadaVersion(karmadaVersion)}`;
  for (const path of tooNew) {
    if (!isLenient) {
      throw refusalOf(written, {
        path,
        problem: `is not a field that ${karmada} has`,
        hint: 'it came with a later release; --validate=warn leaves it out',
      });
    }
    const where = describeLocation(locationOf(manifest, path));
    warn(`${where}: ${karmada} drops the field ${describePath(path)}`);
  }
  const removals = tooNew.map((path) => ({ operator: 'remove', path: `/${path.join('/')}` }));
  const known = applyPatch(object, removals) as JsonObject;
  return inMetadata.reduce((each, { path }) => withField(each, path), known);
}
