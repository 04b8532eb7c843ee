// Writes Lua for the fields that a kind was seen to have.
import type { Path } from '../../base/json.ts';
import { quote } from '../lua/literals.ts';
import type { Operation } from '../rules.ts';
import type { DetectedFields } from './detected-fields.ts';

const KEYWORDS =
  /^(and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;
const KUBE = 'local kube = require("kube")';

function at(base: string, ...path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step + 1}]`;
    return /^[A-Za-z_]\w*$/.test(step) && !KEYWORDS.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return base + steps.join('');
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
const block = (head: string, body: string[]) => [head, ...indented(body), 'end'];
const countAt = (path: Path | undefined) => (path ? `${at('obj', ...path)} or 1` : '1');
const needsOf = (template: Path) => `kube.accuratePodRequirements(${at('obj', ...template)})`;

type Writer = (shape: DetectedFields) => string[] | undefined;

const retain: Writer = ({ memberFields, lacksSpec }) => [
  memberFields.length > 0
    ? '-- Only the members had these fields. Leave out any that an override policy sets.'
    : "-- Copy the fields that a member's own controllers set, or each update will erase them.",
  ...block('function Retain(desired, observed)', [
    ...(lacksSpec && memberFields.length > 0
      ? ['desired.spec = desired.spec or {}', 'observed.spec = observed.spec or {}']
      : []),
    ...memberFields.flatMap((field) =>
      block(`if ${at('desired.spec', field)} == nil then`, [
        `${at('desired.spec', field)} = ${at('observed.spec', field)}`,
      ]),
    ),
    'return desired',
  ]),
];

const replica: Writer = ({ replicas, parts: [part] }) => {
  if (!replicas) return undefined;
  const results = `${countAt(replicas)}, ${part ? needsOf(part.template) : 'nil'}`;
  return [...(part ? [KUBE] : []), ...block('function GetReplicas(obj)', [`return ${results}`])];
};

const component: Writer = ({ parts }) => {
  if (parts.length < 2) return undefined;
  const items = parts.flatMap(({ name, replicas, template }) => [
    '{',
    `  name = ${quote(name)},`,
    `  replicas = ${countAt(replicas)},`,
    `  replicaRequirements = ${needsOf(template)},`,
    '},',
  ]);
  return [KUBE, ...block('function GetComponents(obj)', ['return {', ...indented(items), '}'])];
};

const revise: Writer = ({ replicas }) =>
  replicas &&
  block('function ReviseReplica(obj, replicas)', [
    `${at('obj', ...replicas)} = replicas`,
    'return obj',
  ]);

const reflect: Writer = ({ statusFields }) => {
  if (statusFields.length === 0) return undefined;
  return block('function ReflectStatus(obj)', [
    'local status, reported = obj.status or {}, {}',
    ...statusFields.map((field) => `${at('reported', field)} = ${at('status', field)}`),
    'return reported',
  ]);
};

const aggregate: Writer = ({ counters }) => {
  if (counters.length === 0) return undefined;
  return block('function AggregateStatus(obj, items)', [
    'obj.status = obj.status or {}',
    ...block(`for _, field in ipairs({ ${counters.map(quote).join(', ')} }) do`, [
      'local sum = 0',
      ...block('for _, item in ipairs(items or {}) do', [
        'sum = sum + (item.status and item.status[field] or 0)',
      ]),
      'obj.status[field] = sum',
    ]),
    'return obj',
  ]);
};

function readiness({ replicas, readyCounter, readyCondition, readyPhase }: DetectedFields) {
  if (replicas && readyCounter) {
    return [`return (${at('status', readyCounter)} or 0) >= (${countAt(replicas)})`];
  }
  if (!readyCondition) return readyPhase && [`return status.phase == ${quote(readyPhase)}`];
  return [
    ...block('for _, condition in ipairs(status.conditions or {}) do', [
      ...block(`if condition.type == ${quote(readyCondition)} then`, [
        'return condition.status == "True"',
      ]),
    ]),
    'return false',
  ];
}

const health: Writer = (shape) => {
  const verdict = readiness(shape);
  if (!verdict) return undefined;
  const seen = shape.generationIsText
    ? 'tonumber(status.observedGeneration or 0)'
    : 'status.observedGeneration';
  const staleness = shape.statusFields.includes('observedGeneration')
    ? block(`if ${seen} ~= obj.metadata.generation then`, ['return false'])
    : [];
  return block('function InterpretHealth(obj)', [
    'local status = obj.status or {}',
    ...staleness,
    ...verdict,
  ]);
};

const dependency: Writer = ({ parts }) => {
  if (parts.length === 0) return undefined;
  const templates = parts.map(({ template }) => at('obj', ...template)).join(', ');
  const found = 'kube.getPodDependencies(template, obj.metadata.namespace) or {}';
  const body = [
    'local all = {}',
    ...block(`for _, template in ipairs({ ${templates} }) do`, [
      ...block(`for _, each in ipairs(${found}) do`, ['table.insert(all, each)']),
    ]),
    'return all',
  ];
  return [KUBE, ...block('function GetDependencies(obj)', body)];
};

/** Each gives a script's lines, or nothing if the kind has no field for its rule. */
export const WRITERS: Record<Operation, Writer> = {
  Retain: retain,
  InterpretReplica: replica,
  InterpretComponent: component,
  ReviseReplica: revise,
  InterpretStatus: reflect,
  AggregateStatus: aggregate,
  InterpretHealth: health,
  InterpretDependency: dependency,
};
