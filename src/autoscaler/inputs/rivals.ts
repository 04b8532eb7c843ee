// Finds the other scalers that act on a FederatedHPA's workload.
import { groupBy } from '../../base/collections.ts';
import { catchFailure, Failure } from '../../base/errors.ts';
import { describeListFailure, listAs } from '../../karmada/fleet/fleet.ts';
import { MemberFailure } from '../../karmada/fleet/member.ts';
import { isNotFound } from '../../kube/api/errors.ts';
import { ValidationFailure, type Partitioned } from '../../kube/schema.ts';
import type { AutoscalerInput } from '../calculator/autoscaler-input.ts';
import { scalerSchema, type Autoscaler, type OtherScaler, type Reference } from '../schemas.ts';
import { CRON_AUTOSCALERS, MEMBER_AUTOSCALERS, type MetricsSource } from './metrics-source.ts';

function isSameTarget(a: Reference, b: Reference): boolean {
  return a.kind === b.kind && a.name === b.name;
}

const targetKey = (namespace: string | undefined, { kind, name }: Reference) =>
  JSON.stringify([namespace, kind, name]);

const targetOf = ({ metadata, spec }: Autoscaler) =>
  targetKey(metadata.namespace, spec.scaleTargetRef);

/** Gives a function from a FederatedHPA to another one with the same target. */
export function rivalsAmong(
  all: Iterable<Autoscaler>,
): (own: Autoscaler) => Autoscaler | undefined {
  const byTarget = groupBy(all, targetOf);
  return (own) =>
    byTarget.get(targetOf(own))?.find(({ metadata }) => metadata.name !== own.metadata.name);
}

/** Warns of CronFederatedHPAs and of members' own autoscalers. Each list is read once. */
export class RivalFinder {
  private readonly source: MetricsSource;
  private readonly namespace: string | undefined;
  private readonly crons: Partitioned<OtherScaler> | Failure;
  private readonly memberLists = new Map<string, Promise<OtherScaler[] | Failure>>();

  static async open(source: MetricsSource, namespace: string | undefined): Promise<RivalFinder> {
    const crons = listAs(scalerSchema, source.fleet, CRON_AUTOSCALERS, namespace);
    return new RivalFinder(source, namespace, await catchFailure(crons));
  }

  private constructor(
    source: MetricsSource,
    namespace: string | undefined,
    crons: Partitioned<OtherScaler> | Failure,
  ) {
    this.source = source;
    this.namespace = namespace;
    this.crons = crons;
  }

  async warningsFor({ autoscaler, members }: AutoscalerInput): Promise<string[]> {
    const bound = members.filter(({ assigned, readError }) => assigned !== undefined && !readError);
    const inMembers = await Promise.all(bound.map(({ name }) => this.inMember(name, autoscaler)));
    return [...inMembers.flat(), ...this.amongCrons(autoscaler)];
  }

  private async inMember(member: string, { metadata, spec }: Autoscaler): Promise<string[]> {
    const scalers = await this.listInMember(member, metadata.namespace);
    if (scalers instanceof MemberFailure && scalers.reason === 'NotServed') return [];
    if (scalers instanceof Failure) {
      return [
        `cannot tell if a HorizontalPodAutoscaler in ${member} scales it too: ${scalers.message}`,
      ];
    }
    return scalers
      .filter((each) => isSameTarget(each.spec.scaleTargetRef, spec.scaleTargetRef))
      .map((each) => each.metadata.name)
      .map((name) => `HorizontalPodAutoscaler ${name} in ${member} scales the same workload`);
  }

  private listInMember(member: string, namespace = ''): Promise<OtherScaler[] | Failure> {
    const key = `${member} ${namespace}`;
    const scope = { member, namespace, selector: [] };
    const list =
      this.memberLists.get(key) ??
      catchFailure(this.source.list(MEMBER_AUTOSCALERS, scalerSchema, scope));
    this.memberLists.set(key, list);
    return list;
  }

  private amongCrons({ kind, metadata, spec }: Autoscaler): string[] {
    const { crons } = this;
    const unknown = (why: string) => `cannot tell if a CronFederatedHPA scales it too: ${why}`;
    if (isNotFound(crons)) return [];
    if (crons instanceof Failure) {
      return [unknown(describeListFailure(crons, CRON_AUTOSCALERS, this.namespace))];
    }
    const malformed = crons.failures.filter(
      (each) => each instanceof ValidationFailure && each.key.namespace === metadata.namespace,
    );
    const warnings = crons.objects
      .filter((cron) => cron.metadata.namespace === metadata.namespace)
      .flatMap(({ metadata: { name }, spec: { scaleTargetRef: target } }) => {
        if (isSameTarget(target, { kind, name: metadata.name })) {
          return `CronFederatedHPA ${name} changes its bounds on a schedule`;
        }
        if (!isSameTarget(target, spec.scaleTargetRef)) return [];
        return `CronFederatedHPA ${name} changes the same replicas on a schedule`;
      });
    return [...warnings, ...malformed.map(({ message }) => unknown(message))];
  }
}
