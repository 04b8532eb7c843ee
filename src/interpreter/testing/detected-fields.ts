// Finds the fields of captured objects that rules can be built on.
import { fieldAt, isObject, listAt, mapAt, textAt, type Json, type Path } from '../../base/json.ts';
import type { Capture } from './capture.ts';

export interface PodTemplateField {
  name: string;
  template: Path;
  replicas: Path | undefined;
}

export interface DetectedFields {
  replicas: Path | undefined;
  /** One for each pod template. */
  parts: PodTemplateField[];
  /** Of `spec`, what only the members have. */
  memberFields: string[];
  lacksSpec: boolean;
  statusFields: string[];
  /** Argo Rollouts reports the generation that it has seen as text. */
  generationIsText: boolean;
  /** The status fields that can be added up. */
  counters: string[];
  readyCounter: string | undefined;
  readyCondition: string | undefined;
  readyPhase: string | undefined;
}

const REPLICA_FIELDS = ['replicas', 'replicaCount', 'instances', 'parallelism', 'size'];
const READY_COUNTERS = ['readyReplicas', 'availableReplicas', 'readyInstances', 'ready'];
const READY_CONDITIONS = ['Ready', 'Available', 'Healthy'];
const READY_PHASES = ['Running', 'Ready', 'Healthy', 'Active', 'Bound'];
const COUNTER = /replicas|instances|^(ready|available|active|succeeded|failed)$/i;
const SAYS_NOTHING = /^(spec|(pod)?(template)?)$/i;
const MAX_NAME_LENGTH = 32;

function replicasIn(holder: Json | undefined, path: Path): Path | undefined {
  const field = REPLICA_FIELDS.find((each) => typeof fieldAt(holder, each) === 'number');
  return field === undefined ? undefined : [...path, field];
}

function partsIn(holder: Json, path: Path): PodTemplateField[] {
  const children = isObject(holder) ? Object.entries(holder) : [...listAt(holder).entries()];
  return children.flatMap(([key, child]): PodTemplateField[] => {
    if (listAt(child, 'spec', 'containers').length === 0) return partsIn(child, [...path, key]);
    const steps = [...path, key].filter((step) => !SAYS_NOTHING.test(String(step)));
    const name = textAt(holder, 'name') || steps.join('-') || 'main';
    return [{ name, template: [...path, key], replicas: replicasIn(holder, path) }];
  });
}

/** Karmada refuses a binding whose components have long names, or share one. */
function withValidNames(parts: PodTemplateField[]): PodTemplateField[] {
  const names = parts.map(({ name }) => name.slice(-MAX_NAME_LENGTH));
  const areUnique = new Set(names).size === names.length;
  return parts.map((part, index) => ({
    ...part,
    name: (areUnique ? part.name : `${part.name}-${index + 1}`).slice(-MAX_NAME_LENGTH),
  }));
}

export function detectFields({ template, copies }: Capture): DetectedFields {
  const spec = mapAt(template, 'spec');
  const parts = withValidNames(partsIn(spec, ['spec']));
  const objects = copies.map(({ object }) => object);
  const statuses = (objects.length > 0 ? objects : [template]).map((each) => mapAt(each, 'status'));
  const keysOf = (maps: object[]) => [...new Set(maps.flatMap((each) => Object.keys(each)))].sort();
  const statusFields = keysOf(statuses);
  const counters = statusFields.filter(
    (field) =>
      COUNTER.test(field) && statuses.every((each) => typeof (each[field] ?? 0) === 'number'),
  );
  const conditions = statuses.flatMap((each) => listAt(each, 'conditions'));
  return {
    replicas: parts.length > 1 ? undefined : (parts[0]?.replicas ?? replicasIn(spec, ['spec'])),
    parts,
    memberFields: keysOf(objects.map((each) => mapAt(each, 'spec'))).filter(
      (field) => !Object.hasOwn(spec, field),
    ),
    lacksSpec: !isObject(template.spec),
    statusFields,
    generationIsText: statuses.some((each) => typeof each.observedGeneration === 'string'),
    counters,
    readyCounter: READY_COUNTERS.find((field) => counters.includes(field)),
    readyCondition: READY_CONDITIONS.find((type) =>
      conditions.some((each) => textAt(each, 'type') === type),
    ),
    readyPhase: READY_PHASES.find((phase) => statuses.some((each) => each.phase === phase)),
  };
}
