// What `require("kube")` gives a script.
import { Failure } from '../../base/errors.ts';
import { describeValue, type Json } from '../../base/json.ts';
import {
  approximateQuantity,
  formatQuantity,
  parseQuantity,
  type Quantity,
} from '../../kube/quantity.ts';
import { count } from '../../base/text.ts';
import { decode, Mismatch } from '../decode.ts';
import { resolveEmptyTables } from '../empty-tables.ts';
import type { HostFunctions } from '../lua/machine.ts';
import { podDependencies } from './pod-dependencies.ts';
import { podRequirements } from './pod-requirements.ts';
import POD_SCHEMA from './pod-schema.json' with { type: 'json' };

type KubeFunction = (args: Json[]) => Json | undefined;

function expectCount(args: Json[], wanted: number): void {
  if (args.length === wanted) return;
  throw new Failure(`it takes ${count(wanted, 'argument')}, and was given ${args.length}`);
}

function quantityText(value: Json = null): string {
  if (value === null) return '0';
  if (typeof value === 'string') return value;
  throw new Failure(`it needs a quantity as a string, and was given ${describeValue(value)}`);
}

function podSpecOf(template: Json = null): Json {
  if (template === null) throw new Failure('it needs a pod template, and was given nil');
  const decoded = decode(resolveEmptyTables(template, 'map'), 'PodTemplateSpec', POD_SCHEMA);
  return (decoded as { spec?: Json }).spec ?? {};
}

function add(sum: Quantity, term: Quantity): Quantity {
  return { nanos: sum.nanos + term.nanos, format: sum.nanos === 0n ? term.format : sum.format };
}

const FUNCTIONS: Record<string, KubeFunction> = {
  resourceAdd(args) {
    const terms = args.map((arg) => parseQuantity(quantityText(arg)));
    return formatQuantity(terms.reduce(add, { nanos: 0n, format: 'decimal' }));
  },

  getResourceQuantity(args) {
    expectCount(args, 1);
    const amount = approximateQuantity(quantityText(args[0]));
    if (amount >= 0 && amount < Infinity) return amount;
    throw new Failure(`${JSON.stringify(args[0])} is ${amount < 0 ? 'negative' : 'too large'}`);
  },

  accuratePodRequirements(args) {
    expectCount(args, 1);
    return podRequirements(podSpecOf(args[0]));
  },

  getPodDependencies(args) {
    expectCount(args, 2);
    const namespace = args[1] ?? 'default';
    if (typeof namespace !== 'string' && typeof namespace !== 'number') {
      throw new Failure(`it needs a namespace, and was given ${describeValue(namespace)}`);
    }
    return podDependencies(podSpecOf(args[0]), String(namespace));
  },
};

function named(name: string, run: KubeFunction): HostFunctions[string] {
  return (...args) => {
    try {
      return [run(args)];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const problem = error instanceof Mismatch ? `it was given ${error.message}` : error.message;
      throw new Failure(`kube.${name} failed: ${problem}`);
    }
  };
}

export const KUBE_MODULE: HostFunctions = Object.fromEntries(
  Object.entries(FUNCTIONS).map(([name, run]) => [name, named(name, run)]),
);
