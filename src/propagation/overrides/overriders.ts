// The overriders of one rule, in the order in which Karmada applies them.
import { Failure } from '../../base/errors.ts';
import { isObject, listAt, mapAt, textAt, withField, type JsonObject } from '../../base/json.ts';
import type {
  FieldOverrider,
  ImageOverrider,
  LabelAnnotationOverrider,
  Overriders,
  CommandArgsOverrider,
} from '../../karmada/api/policy.ts';
import { overrideField } from './field.ts';
import { overrideImage } from './image.ts';
import { applyPatch, valueAt, type PatchOperation } from './json-patch.ts';

type Step = (object: JsonObject) => JsonObject;

const WITH_POD_TEMPLATE = ['DaemonSet', 'Deployment', 'Job', 'ReplicaSet', 'StatefulSet'];

/** Karmada goes by the kind's name alone, whatever its group, and knows no CronJob here. */
function containersPathOf(object: JsonObject): string[] | undefined {
  if (object.kind === 'Pod') return ['spec', 'containers'];
  const hasTemplate = WITH_POD_TEMPLATE.includes(textAt(object, 'kind') ?? '');
  return hasTemplate ? ['spec', 'template', 'spec', 'containers'] : undefined;
}

function eachContainer(change: Step): Step {
  return (object) => {
    const path = containersPathOf(object);
    const containers = path ? listAt(object, ...path) : [];
    if (!path || containers.length === 0) return object;
    const changed = containers.map((each) => (isObject(each) ? change(each) : each));
    return withField(object, path, changed);
  };
}

function patching(operation: PatchOperation): Step {
  return (object) => {
    const patched = applyPatch(object, [operation]);
    if (isObject(patched) && textAt(patched, 'kind')) return patched;
    throw new Failure(`cannot ${operation.operator} "${operation.path}": no object would be left`);
  };
}

function textIn(path: string, change: (text: string) => string): Step {
  return (object) => {
    const text = valueAt(object, path);
    if (typeof text !== 'string') throw new Failure(`there is no string at ${path}`);
    return patching({ operator: 'replace', path, value: change(text) })(object);
  };
}

function image(overrider: ImageOverrider): Step {
  const path = overrider.predicate?.path;
  if (path !== undefined) {
    // The path may lead to a Secret's value, which an error must not quote.
    return textIn(path, (text) => overrideImage(text, overrider, `the string at ${path}`));
  }
  return eachContainer((container) => ({
    ...container,
    image: overrideImage(textAt(container, 'image') ?? '', overrider),
  }));
}

function words(field: string, { containerName, operator, value = [] }: CommandArgsOverrider): Step {
  return eachContainer((container) => {
    if (container.name !== containerName) return container;
    const present = listAt(container, field);
    const kept = present.filter((word) => !value.some((each) => each === word));
    return { ...container, [field]: operator === 'add' ? [...present, ...value] : kept };
  });
}

function metadata(field: string, { operator, value = {} }: LabelAnnotationOverrider): Step {
  return (object) => {
    const present = mapAt(object, 'metadata', field);
    const entries = Object.entries(value).filter(
      ([key]) => operator === 'add' || Object.hasOwn(present, key),
    );
    return entries.reduce(
      (each, [key, text]) =>
        withField(each, ['metadata', field, key], operator === 'remove' ? undefined : text),
      object,
    );
  };
}

const embedded = (overrider: FieldOverrider) =>
  textIn(overrider.fieldPath, (text) => overrideField(text, overrider));

/** Throws a Failure where Karmada's would fail. */
export function applyOverriders(object: JsonObject, overriders: Overriders = {}): JsonObject {
  const steps = [
    overriders.imageOverrider?.map(image),
    overriders.commandOverrider?.map((each) => words('command', each)),
    overriders.argsOverrider?.map((each) => words('args', each)),
    overriders.labelsOverrider?.map((each) => metadata('labels', each)),
    overriders.annotationsOverrider?.map((each) => metadata('annotations', each)),
    overriders.fieldOverrider?.map(embedded),
    overriders.plaintext?.map(patching),
  ];
  return steps.flatMap((ofKind) => ofKind ?? []).reduce((each, step) => step(each), object);
}
