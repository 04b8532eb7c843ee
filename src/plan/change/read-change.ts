// Reads a change, and as much of the fleet as it takes to say what each of its objects becomes.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { fieldAt, listAt, textAt, type Json } from '../../base/json.ts';
import { nearest } from '../../base/text.ts';
import { checkCustomizations, failuresOf } from '../../interpreter/check.ts';
import { RULES } from '../../interpreter/rules.ts';
import type { Runner } from '../../interpreter/runner.ts';
import { describeObject, type ResourceSelector } from '../../karmada/api/policy.ts';
import { CLUSTERS, DEFINITIONS } from '../../karmada/api/resources.ts';
import type { KarmadaVersion } from '../../karmada/api/version.ts';
import { noClustersInFile, type Fleet } from '../../karmada/fleet/fleet.ts';
import { isForbiddenOrNotFound } from '../../kube/api/errors.ts';
import type { Manifest } from '../../kube/files/manifests.ts';
import {
  defines,
  isBuiltIn,
  isDefinition,
  isNamespace,
  isSameType,
  NAMESPACE_TYPE,
  POD_DEPENDENCY_TYPES,
  WORKLOAD_TYPES,
  type ObjectType,
} from '../../kube/kinds.ts';
import { qualifiedPlural, type RawObject, type Resource } from '../../kube/objects.ts';
import { partitionFailures } from '../../kube/schema.ts';
import { StateReader } from '../../propagation/state/reader.ts';
import type { Scope } from '../../propagation/state/scope.ts';
import type { PropagationState } from '../../propagation/state/state.ts';
import { admit } from './admit.ts';
import { deletionsOf } from './deletions.ts';
import { roleOf, type Edit } from './edit.ts';
import { whatIfEdits, type WhatIf } from './what-if.ts';
import { warnOfMissingNamespaces } from './namespaces.ts';
import { distinct, resolveManifests, type ChangeObject } from './written.ts';

export interface ChangeRequest extends WhatIf {
  applied: Manifest[];
  deleted: Manifest[];
  /** That of `-n`. */
  namespace?: string;
  /** Namespaces to read, beside those that the change reaches. */
  scope: Scope;
  isLenient: boolean;
}

export interface ChangeContext {
  fleet: Fleet;
  karmadaVersion: KarmadaVersion;
  runner: Runner;
  warn: Warn;
}

export interface Change {
  edits: Edit[];
  /** One for each object that would be refused. */
  refusals: Failure[];
  reader: StateReader;
}

function scopeOf(applied: ChangeObject[], deleted: ChangeObject[], request: ChangeRequest): Scope {
  const isFleetWide = ({ object }: ChangeObject) =>
    !object.metadata.namespace && ['policy', 'override', 'cluster'].includes(roleOf(object));
  const all = [...applied, ...deleted];
  const changesClusters = request.addClusters.length + request.removeClusters.length > 0;
  const dropsKind = deleted.some(({ object }) => isDefinition(object));
  if (!request.scope || changesClusters || dropsKind || all.some(isFleetWide)) return undefined;
  const emptied = deleted
    .filter(({ object }) => isNamespace(object))
    .map(({ object }) => object.metadata.name);
  return [
    ...new Set([
      ...request.scope,
      ...all.map(({ object }) => object.metadata.namespace ?? ''),
      ...emptied,
    ]),
  ];
}

/** What the edits' policies select, before and after, and what a misspelt kind was meant to be. */
function selectedTypes(
  edits: readonly Edit[],
  { policies, overrides }: PropagationState,
): ObjectType[] {
  const selectors = edits.flatMap((edit): ResourceSelector[] => {
    if (edit.role !== 'policy' && edit.role !== 'override') return [];
    const versions = [edit.after, policies.get(edit.id) ?? overrides.get(edit.id)];
    return versions.flatMap((policy) => policy?.spec.resourceSelectors ?? []);
  });
  const usual = [...WORKLOAD_TYPES, ...POD_DEPENDENCY_TYPES];
  const written = selectors.map(({ kind }) => kind);
  return [...selectors, ...usual.filter(({ kind }) => nearest(kind, written))];
}

class ChangeReader {
  private readonly reader: StateReader;
  private readonly tools: ChangeContext;
  private readonly definitions = new Map<string, Promise<object | undefined>>();
  private readonly applied: ChangeObject[];

  constructor(reader: StateReader, applied: ChangeObject[], tools: ChangeContext) {
    this.reader = reader;
    this.applied = applied;
    this.tools = tools;
  }

  async apply(written: ChangeObject, isLenient: boolean): Promise<Edit[]> {
    const { state, fleet } = this.reader;
    const live = await this.liveObject(written);
    const isAbridged = live !== undefined && fleet.isAbridged(live);
    const schema = await this.schemaOf(written);
    const { karmadaVersion, warn } = this.tools;
    return [admit(written, { state, karmadaVersion, live, isAbridged, schema, isLenient, warn })];
  }

  async delete(written: ChangeObject): Promise<Edit[]> {
    const { state } = this.reader;
    const live = (await this.liveObject(written)) ?? state.policies.get(written.id);
    if (live) return deletionsOf(written, live, state);
    const unknown = this.reader.gapIn(written.object)?.reason;
    if (unknown && isNamespace(written.object)) return deletionsOf(written, written.object, state);
    this.tools.warn(
      `${describeObject(written.object)} is not deleted: ${unknown ?? 'it does not exist'}`,
    );
    return [];
  }

  private async liveObject({ id, object, resource }: ChangeObject): Promise<RawObject | undefined> {
    const { state, stored } = this.reader;
    if (roleOf(object) === 'other') return this.findIfAllowed(resource, object.metadata);
    return stored.get(id) ?? state.templates.get(id);
  }

  private async findIfAllowed(resource: Resource, key: { namespace?: string; name: string }) {
    try {
      return (await this.tools.fleet.find(resource, key)) as RawObject | undefined;
    } catch (error) {
      if (isForbiddenOrNotFound(error)) return undefined;
      throw error;
    }
  }

  private async schemaOf({ object, resource }: ChangeObject): Promise<Json | undefined> {
    if (isBuiltIn(object) || isDefinition(object) || roleOf(object) !== 'template') {
      return undefined;
    }
    const name = qualifiedPlural(resource);
    if (!this.definitions.has(name)) {
      const given = this.applied.find(
        (each) => isDefinition(each.object) && defines(each.object, object),
      );
      this.definitions.set(
        name,
        given ? Promise.resolve(given.object) : this.findIfAllowed(DEFINITIONS, { name }),
      );
    }
    const versions = listAt(await this.definitions.get(name), 'spec', 'versions');
    const version = versions.find((each) => textAt(each, 'name') === resource.version);
    return fieldAt(version, 'schema', 'openAPIV3Schema');
  }
}

/** The webhook loads each script, and admits no second rule for an operation. */
async function refusedCustomizations(edits: Edit[], state: PropagationState, runner: Runner) {
  const edited = edits.filter((edit) => edit.role === 'customization');
  const given = edited.flatMap(({ after }) => after ?? []);
  if (given.length === 0) return [];
  const others = [...state.customizations.values()].filter(
    ({ name, target }) =>
      !edited.some(({ object }) => object.name === name) &&
      given.some((each) => isSameType(each.target, target)),
  );
  const checks = await checkCustomizations(runner, [...given, ...others], RULES);
  return checks.slice(0, given.length).flatMap(failuresOf);
}

function requireClusters(reader: StateReader, edits: Edit[]): void {
  const { state, isLive } = reader;
  const gap = reader.gapIn(CLUSTERS);
  if (gap) throw new Failure(gap.reason);
  if (isLive || state.clusters.size > 0 || edits.some(({ role }) => role === 'cluster')) return;
  throw noClustersInFile();
}

export async function readChange(request: ChangeRequest, tools: ChangeContext): Promise<Change> {
  const { fleet, runner, warn } = tools;
  const placing = { fleet, namespace: request.namespace };
  const [applied, deleted] = distinct(
    await resolveManifests(request.applied, placing),
    await resolveManifests(request.deleted, placing),
    warn,
  );
  const reader = await new StateReader(fleet, scopeOf(applied, deleted, request)).readPolicies();
  await reader.readTemplates([...applied, ...deleted].map(({ object }) => object));

  const changeReader = new ChangeReader(reader, applied, tools);
  const results: (Edit[] | Failure)[] = [];
  for (const each of applied) {
    results.push(await catchFailure(changeReader.apply(each, request.isLenient)));
  }
  for (const each of deleted) results.push(await catchFailure(changeReader.delete(each)));
  const { objects, failures } = partitionFailures(results);
  requireClusters(reader, objects.flat());
  if (reader.isLive) await warnOfMissingNamespaces(objects.flat(), fleet, warn);
  const all = [...objects.flat(), ...whatIfEdits(request, reader.state.clusters)];
  // A Namespace's contents may be named too.
  const edits = [...new Map(all.map((edit) => [edit.id, edit])).values()];

  const joinsOrLeaves = edits.some(
    ({ role, action }) => role === 'cluster' && (action === 'create' || action === 'delete'),
  );
  await reader.readTemplates([
    ...selectedTypes(edits, reader.state),
    ...(joinsOrLeaves ? [NAMESPACE_TYPE] : []),
  ]);
  const refusals = [...failures, ...(await refusedCustomizations(edits, reader.state, runner))];
  return { edits, refusals, reader };
}
