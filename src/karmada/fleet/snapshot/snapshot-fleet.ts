// A fleet that is read from files.
import type { Clock } from '../../../base/clock.ts';
import { groupBy, runsOf } from '../../../base/collections.ts';
import { Failure } from '../../../base/errors.ts';
import { fieldAt, isObject, parseJson, textAt, type Json } from '../../../base/json.ts';
import { MAX_FLEET_BYTES, MIB } from '../../../base/limits.ts';
import type { Meter } from '../../../base/meter.ts';
import { count } from '../../../base/text.ts';
import { readInputs } from '../../../kube/files/inputs.ts';
import { MANIFEST_EXTENSIONS, unwrapList } from '../../../kube/files/manifests.ts';
import type { Host } from '../../../kube/host.ts';
import { groupKindOf, isOfKind, isSameType, typeOf, type ObjectType } from '../../../kube/kinds.ts';
import { matches, type Labels, type SelectorRequirement } from '../../../kube/labels.ts';
import {
  describeKey,
  groupOf,
  type KubeObject,
  type ObjectKey,
  type RawObject,
  type Resource,
} from '../../../kube/objects.ts';
import { matchResource, unknownType } from '../../../kube/resource-names.ts';
import { readDocuments } from '../../../kube/yaml/read.ts';
import type { SourceFile } from '../../../kube/yaml/source.ts';
import type { Binding, Workload } from '../../api/binding.ts';
import {
  CLUSTER_RESOURCE_BINDINGS,
  CLUSTERS,
  DEFINITIONS,
  RESOURCE_BINDINGS,
} from '../../api/resources.ts';
import type { Fleet } from '../fleet.ts';
import { FROM_CLUSTER, isHeader, readHeader, WORKLOAD_LABELS, type Header } from './format.ts';
import { describeKind, kindsIn } from './kinds.ts';
import { defaultNamespaces } from './namespaces.ts';
import { SnapshotMember } from './snapshot-member.ts';

type GroupKind = Pick<Resource, 'group' | 'kind'>;

const EXTENSIONS = [...MANIFEST_EXTENSIONS, ...MANIFEST_EXTENSIONS.map((each) => `${each}.gz`)];

/** Parsing cannot pause, and takes about half a second for this much JSON, or a tenth as much YAML. */
const SLOW_JSON = 40 * MIB;

const isSlowToParse = ({ text }: SourceFile) =>
  text.length > (/^\s*\{/.test(text) ? SLOW_JSON : SLOW_JSON / 10);

/** Where files hold the same object, the last one wins. */
export class SnapshotFleet implements Fleet {
  readonly namespace: string;
  readonly clock: Clock;
  readonly meter: Meter;
  private readonly host: Host;
  /** By member ('' for the control plane), group and kind; then by namespace and name. */
  private readonly collections = new Map<string, Map<string, RawObject>>();
  /** Each collection that has been asked for by namespace. */
  private readonly byNamespace = new Map<string, Map<string | undefined, RawObject[]>>();
  private header: Header | undefined;
  /** What `snapshot` saved without `--templates`. */
  private readonly abridged = new WeakSet<object>();
  private kinds: Resource[] | undefined;

  constructor(namespace: string, host: Host) {
    this.namespace = namespace;
    this.clock = host.clock;
    this.meter = host.meter;
    this.host = host;
  }

  async load(inputs: readonly string[]): Promise<this> {
    const { host } = this;
    const options = { recursive: true, extensions: EXTENSIONS, maxBytes: MAX_FLEET_BYTES };
    const files: RawObject[][] = [];
    for await (const source of readInputs(inputs, host, options)) {
      const values = await this.meter.during(`Reading ${source.name}`, undefined, (task) => {
        if (isSlowToParse(source)) task.announce();
        return readDocuments(source, { warn: host.warn, recordsLines: false }).flatMap(unwrapList);
      });
      const objects = values.filter(isIdentifiable);
      const skipped = values.length - objects.length;
      if (skipped > 0) {
        host.warn(`${source.name}: skipped ${count(skipped, 'document')} without a kind or a name`);
      }
      for (const header of objects.filter(isHeader)) this.header = readHeader(header);
      files.push(objects.filter((object) => !isHeader(object)));
      if (objects.some(isHeader) && !this.header?.wholeKinds) {
        for (const object of objects) this.abridged.add(object);
      }
    }
    // Only now, since a kind's CRD may come after its objects.
    const objects = files.flat();
    defaultNamespaces(objects, this.namespace, this.header?.resources ?? []);
    this.addAll(objects);
    if (this.collections.size === 0 && !this.header) {
      throw new Failure(`${inputs.join(', ')} holds no Kubernetes objects`);
    }
    return this;
  }

  private addAll(objects: readonly RawObject[]): void {
    for (const run of runsOf(objects, isOfSameCollection)) {
      const collection = this.collectionFor(run[0]);
      for (const object of run) {
        const { metadata } = object;
        collection.set(metadata.name ? describeKey(metadata) : `#${collection.size}`, object);
      }
    }
  }

  private collectionFor(object: RawObject): Map<string, RawObject> {
    const member = memberOf(object);
    const type = { group: groupOf(textAt(object, 'apiVersion') ?? ''), kind: object.kind };
    if (type.group === CLUSTERS.group && type.kind !== CLUSTERS.kind) {
      throw new Failure(
        `${object.metadata.name} has the kind "${type.kind}", where ${type.group} has only Cluster`,
      );
    }
    const collection = this.collection(type, member);
    this.collections.set(collectionKey(type, member), collection);
    return collection;
  }

  private collection(type: GroupKind, member = ''): Map<string, RawObject> {
    return this.collections.get(collectionKey(type, member)) ?? new Map<string, RawObject>();
  }

  private inNamespace(type: GroupKind, namespace: string | undefined): RawObject[] {
    const key = collectionKey(type, '');
    const groups =
      this.byNamespace.get(key) ??
      groupBy(this.collection(type).values(), ({ metadata }) => metadata.namespace);
    this.byNamespace.set(key, groups);
    return [...(groups.get(namespace) ?? [])];
  }

  serverTime(): number {
    return this.clock.now();
  }

  /** The one namespace that the file is known to be limited to. */
  get onlyNamespace(): string | undefined {
    return this.header?.namespace;
  }

  /** Whether `snapshot` read the members' Nodes, so that none found means that there are none. */
  get savesNodes(): boolean {
    return this.header?.nodes !== undefined;
  }

  get hasEstimators(): boolean {
    return this.header?.nodes === 'estimator';
  }

  private knownKinds(): Resource[] {
    if (this.kinds) return this.kinds;
    const objectsOf = (type: GroupKind) => [...this.collection(type).values()];
    const definitions = objectsOf(DEFINITIONS);
    const samples = [...this.collections.values()].flatMap((objects) => {
      const [first] = objects.values();
      return first && textAt(first, 'apiVersion') && !first.metadata.annotations?.[FROM_CLUSTER]
        ? [first]
        : [];
    });
    this.kinds = [
      ...(this.header?.resources ?? []),
      ...kindsIn([RESOURCE_BINDINGS, CLUSTER_RESOURCE_BINDINGS].flatMap(objectsOf), definitions),
      ...samples.map((each) =>
        describeKind(each, definitions, each.metadata.namespace ? true : undefined),
      ),
    ];
    return this.kinds;
  }

  async resolveType(spelling: string): Promise<Resource> {
    const found = matchResource(spelling, this.knownKinds(), this.host.warn);
    if (found) return found;
    throw unknownType(spelling, this.knownKinds(), 'the snapshot');
  }

  async resourceFor(type: ObjectType): Promise<Resource> {
    const known = this.knownKinds().find((resource) => isOfKind(type, resource));
    return known ?? describeKind(type, [...this.collection(DEFINITIONS).values()]);
  }

  /** Of a file that `snapshot` did not write, that cannot be told. */
  omits(resource: Resource): boolean {
    if (!this.header || this.header.wholeKinds?.includes(groupKindOf(typeOf(resource)))) {
      return false;
    }
    return [...this.collection(resource).values()].every((object) => this.isAbridged(object));
  }

  isAbridged(object: KubeObject): boolean {
    return this.abridged.has(object);
  }

  member(name: string): SnapshotMember {
    return new SnapshotMember(name, (type) => [...this.collection(type, name).values()]);
  }

  template({ apiVersion, kind, ...key }: Workload): Promise<KubeObject | undefined> {
    return this.find({ group: groupOf(apiVersion), kind, namespaced: true }, key);
  }

  async templatesLike({ apiVersion, kind, namespace }: Workload): Promise<KubeObject[]> {
    return this.inNamespace({ group: groupOf(apiVersion), kind }, namespace);
  }

  async find(
    resource: GroupKind & { namespaced: boolean },
    key: ObjectKey,
  ): Promise<KubeObject | undefined> {
    return this.collection(resource).get(resource.namespaced ? describeKey(key) : key.name);
  }

  async list(
    resource: Resource,
    namespace?: string,
    labels: SelectorRequirement[] = [],
  ): Promise<KubeObject[]> {
    const objects =
      namespace && resource.namespaced
        ? this.inNamespace(resource, namespace)
        : [...this.collection(resource).values()];
    if (labels.length === 0) return objects;
    return objects.filter(({ metadata }) => matches(metadata.labels ?? {}, labels));
  }

  async workloadLabels(bindings: Binding[]): Promise<Map<Binding, Labels>> {
    const labels = new Map<Binding, Labels>();
    for (const binding of bindings) {
      const workload = binding.spec.resource;
      const collection = this.collection({
        group: groupOf(workload.apiVersion),
        kind: workload.kind,
      });
      const template = collection.get(describeKey(workload));
      const saved = binding.metadata.annotations?.[WORKLOAD_LABELS];
      const found = template
        ? (fieldAt(template, 'metadata', 'labels') ?? {})
        : saved && parseJson(saved);
      if (isObject(found)) labels.set(binding, found as Labels);
      else if (!template && saved) {
        const owner = `${binding.kind} ${describeKey(binding.metadata)}`;
        this.host.warn(
          `${owner} has a malformed ${WORKLOAD_LABELS}, so its workload's labels are unknown`,
        );
      }
    }
    return labels;
  }

  async karmadaVersion(): Promise<Header['karmadaVersion']> {
    return this.header?.karmadaVersion;
  }
}

const memberOf = ({ metadata }: RawObject) => textAt(metadata, 'annotations', FROM_CLUSTER) ?? '';

const isOfSameCollection = (a: RawObject, b: RawObject) =>
  isSameType(a, b) && memberOf(a) === memberOf(b);

function collectionKey({ group, kind }: GroupKind, member: string): string {
  return `${member} ${group} ${kind}`;
}

/** A metric's value has no name, only the member that it came from. */
function isIdentifiable(value: Json): value is RawObject {
  const identity =
    textAt(value, 'metadata', 'name') ?? textAt(value, 'metadata', 'annotations', FROM_CLUSTER);
  return textAt(value, 'kind') !== undefined && identity !== undefined;
}
