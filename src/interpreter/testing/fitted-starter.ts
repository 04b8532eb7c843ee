// What `rules init --from` writes: rules for the captured objects, and cases that record their results.
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { withField, type JsonObject } from '../../base/json.ts';
import { manifestsIn } from '../../kube/files/manifests.ts';
import { SourceFile } from '../../kube/yaml/source.ts';
import { findCustomizations } from '../customization.ts';
import { execute, targetOf } from '../execute.ts';
import { RULES, type Operation } from '../rules.ts';
import { Runner } from '../runner.ts';
import type { Capture } from './capture.ts';
import { parseCase } from './cases.ts';
import { WRITERS } from './fitted-scripts.ts';
import { detectFields } from './detected-fields.ts';
import { customizationText, type Starter } from './starter.ts';

const REMARKS = [
  'These rules are guessed from the fields of one object and its copies.',
  'Its cases record what they return today, so check both against what the kind means.',
];
const LIST_REMARK = 'They read a list only at the positions that this object has. Loop over it.';

type Situation = [about: string, inputs: JsonObject];

function situations(operation: Operation, { template, copies }: Capture): Situation[] {
  const desiredObj = withField(template, ['status']);
  const observed = copies.map(({ cluster, object }): Situation => [
    `the copy on ${cluster}`,
    { observedObj: object },
  ]);
  switch (operation) {
    case 'Retain':
      if (copies.length === 0) return [['the template', { desiredObj, observedObj: template }]];
      return observed.map(([about, inputs]) => [about, { desiredObj, ...inputs }]);
    case 'ReviseReplica':
      return [['a share', { desiredObj, inputReplicas: copies[0]?.replicas ?? 1 }]];
    case 'AggregateStatus': {
      const statusItems = copies.map(({ cluster, object }) =>
        withField({ clusterName: cluster, applied: true }, ['status'], object.status),
      );
      return [["the members' statuses", { desiredObj, statusItems }]];
    }
    case 'InterpretStatus':
    case 'InterpretHealth':
      return [...observed, ['a copy that has no status yet', { observedObj: desiredObj }]];
    default:
      return [['the template', { desiredObj }]];
  }
}

export async function fittedStarter(captured: Capture, warn: Warn): Promise<Starter> {
  const target = targetOf(captured.template);
  const shape = detectFields(captured);
  const written = RULES.flatMap((rule) => {
    const lines = WRITERS[rule.operation](shape);
    return lines ? [{ ...rule, lines }] : [];
  });
  const scripts = written.flatMap(({ field, lines }) => [
    `    ${field}:\n      luaScript: |\n`,
    ...lines.map((line) => `        ${line}\n`),
  ]);
  const readsList = shape.parts.some(({ template }) => template.some(Number.isInteger));
  const remarks = readsList ? [...REMARKS, LIST_REMARK] : REMARKS;
  const rules = customizationText(target, remarks, scripts.join(''));
  const source = new SourceFile('customizations.yaml', rules);
  const customizations = findCustomizations(manifestsIn(source, warn), warn, warn);

  const runner = new Runner('karmada');
  const cases: JsonObject[] = [];
  for (const { operation } of written) {
    for (const [about, given] of situations(operation, captured)) {
      const name = `${operation} of ${about}`;
      const document = { name, operation, ...given };
      const { rule, inputs } = parseCase(
        { name, document, source, index: 0, location: source.locate(document) },
        warn,
      );
      const output = await catchFailure(execute(runner, customizations, rule, inputs));
      if (output instanceof Failure) warn(`the case "${name}" fails: ${output.message}`);
      cases.push(output instanceof Failure ? document : { ...document, output });
    }
  }
  return { target, operations: written.map(({ operation }) => operation), rules, cases };
}
