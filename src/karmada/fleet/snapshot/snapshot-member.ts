// A member as a snapshot holds it: the objects that were read from it, and the reads that failed.
import { matches } from '../../../kube/labels.ts';
import type { ObjectKey, RawObject, Resource } from '../../../kube/objects.ts';
import type { MemberReader, MemberListOptions, Tally } from '../member.ts';
import { failureName, readFailure, SAVED_FAILURES } from './format.ts';

type GroupKind = Pick<Resource, 'group' | 'kind'>;
type ScopedKind = GroupKind & Pick<Resource, 'namespaced'>;

export class SnapshotMember implements MemberReader {
  readonly name: string;
  private readonly objectsOf: (type: GroupKind) => RawObject[];

  constructor(name: string, objectsOf: (type: GroupKind) => RawObject[]) {
    this.name = name;
    this.objectsOf = objectsOf;
  }

  async list(
    type: ScopedKind,
    { namespace, labels = [] }: Omit<MemberListOptions, 'signal'>,
  ): Promise<RawObject[]> {
    const scope = type.namespaced ? namespace : undefined;
    return this.saved(type, scope)
      .filter(({ metadata }) => !scope || metadata.namespace === scope)
      .filter(({ metadata }) => matches(metadata.labels ?? {}, labels));
  }

  async tally<T>(type: GroupKind, { start, add }: Tally<T>): Promise<T> {
    const total = start();
    for (const object of this.saved(type, undefined)) add(total, object);
    return total;
  }

  async find(type: ScopedKind, { namespace, name }: ObjectKey): Promise<RawObject | undefined> {
    const objects = await this.list(type, { namespace });
    return objects.find(({ metadata }) => metadata.name === name);
  }

  /** All objects of the kind, unfiltered. Throws if reading them in the namespace had failed. */
  saved(type: GroupKind, namespace: string | undefined): RawObject[] {
    const failure = this.objectsOf(SAVED_FAILURES)
      .filter(({ metadata }) => metadata.name === failureName(type))
      .find(({ metadata }) => !namespace || (metadata.namespace ?? namespace) === namespace);
    if (failure) throw readFailure(failure);
    return this.objectsOf(type);
  }
}
