// Works out a pod's resource request and node claim, as Karmada does.
import { fieldAt, type Json, type JsonObject } from '../../base/json.ts';
import { isCountedResource } from '../../kube/compute-resources.ts';
import {
  divideUp,
  formatQuantity,
  NANOS_PER_MILLI,
  NANOS_PER_UNIT,
  parseQuantity,
} from '../../kube/quantity.ts';
import { decode } from '../decode.ts';
import { RESULT_SCHEMA } from '../result-schema.ts';

type Amounts = Record<string, string>;

interface Container {
  resources?: { requests?: Amounts; limits?: Amounts };
}

interface PodSpec {
  containers?: Container[];
  initContainers?: Container[];
  overhead?: Amounts;
}

export const MEASURED_IN_BYTES = /^(memory|ephemeral-storage)$|^hugepages-/;

function roundedNanos(name: string, amount = '0'): bigint {
  const unit = name === 'cpu' ? NANOS_PER_MILLI : NANOS_PER_UNIT;
  return divideUp(parseQuantity(amount).nanos, unit) * unit;
}

/** The larger of all containers together and the largest init container, plus the overhead. */
function resourceRequest({ containers = [], initContainers = [], overhead = {} }: PodSpec) {
  const requestsOf = ({ resources }: Container) => ({
    ...resources?.limits,
    ...resources?.requests,
  });
  const running = containers.map(requestsOf);
  const starting = initContainers.map(requestsOf);
  const names = new Set(
    [...running, ...starting, overhead].flatMap(Object.keys).filter(isCountedResource),
  );

  const request: Amounts = {};
  for (const name of names) {
    const amountIn = (amounts: Amounts) => roundedNanos(name, amounts[name]);
    const together = running.map(amountIn).reduce((sum, amount) => sum + amount, 0n);
    const peak = starting.map(amountIn).reduce((a, b) => (b > a ? b : a), together);
    const nanos = peak + amountIn(overhead);
    const format = MEASURED_IN_BYTES.test(name) ? 'binary' : 'decimal';
    if (nanos > 0n) request[name] = formatQuantity({ nanos, format });
  }
  return request;
}

function nodeClaim(spec: Json): Json | undefined {
  const required = 'requiredDuringSchedulingIgnoredDuringExecution';
  const claim = {
    hardNodeAffinity: fieldAt(spec, 'affinity', 'nodeAffinity', required) ?? null,
    nodeSelector: fieldAt(spec, 'nodeSelector') ?? null,
    tolerations: fieldAt(spec, 'tolerations') ?? null,
  };
  return Object.values(claim).some(Boolean) ? decode(claim, 'NodeClaim', RESULT_SCHEMA) : undefined;
}

/** What one replica asks of a cluster; undefined when it asks for nothing. */
export function podRequirements(spec: Json): Json | undefined {
  const claim = nodeClaim(spec);
  const request = resourceRequest(spec as PodSpec);
  const requirements: JsonObject = {};
  if (claim) requirements.nodeClaim = claim;
  if (Object.keys(request).length > 0) requirements.resourceRequest = request;
  return Object.keys(requirements).length > 0 ? requirements : undefined;
}
