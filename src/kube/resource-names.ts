// How kubectl's arguments name objects: `deploy web api`, `deployment.v1.apps/web`.
import { Failure, UsageError, type Warn } from '../base/errors.ts';
import { didYouMean } from '../base/text.ts';
import { qualifiedPlural, type Resource } from './objects.ts';

/** A type and a name, spelled as the user spelled them. */
export interface NamedObject {
  type: string;
  name: string;
}

export interface ResourceArguments {
  types: string[];
  /** Empty when only types were given. */
  objects: NamedObject[];
}

export function parseTypeAndName(word: string): NamedObject {
  const [type, name, ...rest] = word.split('/');
  if (!type || !name || rest.length > 0 || type.includes(',')) {
    throw new UsageError(`"${word}" is not of the form TYPE/NAME`);
  }
  return { type, name };
}

export function parseResourceArguments(words: readonly string[]): ResourceArguments {
  if (words.some((word) => word.includes('/'))) {
    if (!words.every((word) => word.includes('/'))) {
      throw new UsageError('write either TYPE NAME... or TYPE/NAME..., not a mix of the two');
    }
    const objects = words.map(parseTypeAndName);
    return { types: [...new Set(objects.map(({ type }) => type))], objects };
  }
  const [typeList = '', ...names] = words;
  const types = typeList.split(',').filter((type) => type !== '');
  return { types, objects: types.flatMap((type) => names.map((name) => ({ type, name }))) };
}

function longNames({ plural, singular, kind }: Resource): string[] {
  return [plural, singular ?? '', kind.toLowerCase()];
}

/** The resource that `TYPE[.VERSION][.GROUP]` means. The first of `resources` wins a tie. */
export function matchResource(
  spelling: string,
  resources: readonly Resource[],
  warn: Warn,
): Resource | undefined {
  const [name = '', ...qualifiers] = spelling.toLowerCase().split('.');
  const group = qualifiers.join('.');
  const scopes: ((resource: Resource) => boolean)[] = [
    (resource) => `${resource.version}.${resource.group}` === group,
    (resource) => group !== '' && resource.group === group,
    (resource) => resource.group.startsWith(group),
  ];
  if (name === '') return undefined;
  for (const inScope of scopes) {
    const candidates = resources.filter(inScope);
    const byLongName = candidates.find((resource) => longNames(resource).includes(name));
    if (byLongName) return byLongName;

    const [first, ...others] = candidates.filter(({ shortNames }) => shortNames?.includes(name));
    if (!first) continue;
    for (const other of others.map(qualifiedPlural)) {
      if (other === qualifiedPlural(first)) continue;
      warn(`short name "${name}" could also match lower priority resource ${other}`);
    }
    return first;
  }
  return undefined;
}

export function unknownType(spelling: string, resources: readonly Resource[], owner: string) {
  const names = resources.flatMap((each) => [...longNames(each), ...(each.shortNames ?? [])]);
  return new Failure(`${owner} doesn't have a resource type "${spelling}"`, {
    hint: didYouMean(spelling, names.filter(Boolean)),
  });
}
