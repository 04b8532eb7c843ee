// Reads what the safety check needs beyond the bindings: manifests, members' claims and health rules.
import { batchesOf } from '../base/collections.ts';
import { catchFailure, Failure } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { ReplicaRequirements } from '../karmada/api/binding-schema.ts';
import {
  bindingName,
  placedClusters,
  workloadOf,
  type Binding,
  type Workload,
} from '../karmada/api/binding.ts';
import { CUSTOMIZATIONS, VOLUME_CLAIMS } from '../karmada/api/resources.ts';
import type { Work } from '../karmada/api/work.ts';
import { listIfPossible } from '../karmada/fleet/fleet.ts';
import { LiveFleet } from '../karmada/fleet/live-fleet.ts';
import { clustersWithWorks, readWorks } from '../karmada/fleet/works.ts';
import { isForbidden, isForbiddenOrNotFound } from '../kube/api/errors.ts';
import { describeKey, type KubeObject, type RawObject } from '../kube/objects.ts';
import { hasHealthRule } from '../status/health-rules.ts';
import { knownManifests } from './manifests.ts';
import { MemberClaimsReader, NO_CLAIMS } from './member-claims.ts';
import type { Details, Observation } from './observation.ts';
import { withWorks, type ObserverOptions } from './observer.ts';
import { OverridesReader, requirementsIn, type Rendering } from './overrides.ts';
import { mountedClaims } from './volumes.ts';

const REQUESTS_AT_ONCE = 16;

interface DetailsRequest {
  observation: Observation;
  /** Where it is, and where it would go. */
  clusters: readonly string[];
}

const byName = (objects: KubeObject[]) =>
  new Map(objects.map((each) => [each.metadata.name, each]));

/** Where no override applies, the binding tells. */
function requirementsByCluster(rendered: Details['rendered'], template: JsonObject | undefined) {
  const found = new Map<string, ReplicaRequirements>();
  for (const [cluster, manifest] of rendered ?? []) {
    const requirements = manifest !== template && requirementsIn(manifest);
    if (requirements) found.set(cluster, requirements);
  }
  return found;
}

/** What it may not read, it leaves out with a warning. It remembers its reads, so it serves one wave. */
class DetailsReader {
  private readonly options: ObserverOptions;
  private readonly memberClaims: MemberClaimsReader;
  private readonly overrides: OverridesReader;
  private readonly templateLists = new Map<string, Promise<Map<string, KubeObject>>>();
  private isOfMany = false;
  private areWorksHidden = false;
  private areRulesHidden = false;
  private customizations: Promise<KubeObject[]> | undefined;

  constructor(options: ObserverOptions) {
    this.options = options;
    this.memberClaims = new MemberClaimsReader(options);
    this.overrides = new OverridesReader(options);
  }

  async read(requests: readonly DetailsRequest[]): Promise<Observation[]> {
    this.isOfMany = requests.length > 1;
    const works = await this.worksIfAllowed(requests);
    await this.overrides.read(requests.map(({ observation }) => observation));
    const { meter } = this.options.fleet;
    const detailed: Observation[] = [];
    await meter.during('Looking for volumes', requests.length, async (task) => {
      for (const batch of batchesOf(requests, REQUESTS_AT_ONCE)) {
        const first = detailed.length;
        const reads = batch.map((request, index) => this.detailsOf(request, works[first + index]));
        detailed.push(...(await Promise.all(reads)));
        await task.step(batch.length);
      }
    });
    return detailed;
  }

  private async worksIfAllowed(
    requests: readonly DetailsRequest[],
  ): Promise<ReadonlyMap<string, Work>[]> {
    const wanted = requests.map(({ observation: { binding }, clusters }) => ({
      binding,
      clusters: clustersWithWorks(binding).filter((cluster) => clusters.includes(cluster)),
    }));
    return readWorks(this.options.fleet, wanted).catch((error: unknown) => {
      if (!isForbiddenOrNotFound(error)) throw error;
      this.areWorksHidden = isForbidden(error);
      return [];
    });
  }

  private async detailsOf(
    { observation: known, clusters }: DetailsRequest,
    found: ReadonlyMap<string, Work> | undefined,
  ): Promise<Observation> {
    const observation = found?.size
      ? { ...known, works: new Map([...found, ...known.works]) }
      : known;
    const { binding, clusterState } = observation;
    const hasManifest = knownManifests(observation).length > 0;
    const mayChange = this.overrides.mayChange(observation);
    const template =
      hasManifest && !mayChange ? undefined : await this.templateIfAllowed(binding, hasManifest);
    const { rendered, failures }: Partial<Rendering> =
      template && mayChange ? this.overrides.render(observation, template, clusters) : {};
    const isUnread = this.overrides.isUnread(observation);
    const details: Details = {
      template: hasManifest ? undefined : template,
      // Some of the overrides alone could contradict a Work.
      rendered: isUnread && hasManifest ? undefined : rendered,
      // One that was not read may add the field that another lacks.
      overrideFailures: isUnread ? undefined : failures,
      areOverridesUnknown: this.areWorksHidden && isUnread,
      claimBindings: undefined,
      memberClaims: NO_CLAIMS,
      hasHealthRule: this.shipsRule(binding) || (await this.hasCustomRule(binding)),
      requirements: clusterState?.checksNodes
        ? requirementsByCluster(rendered, template)
        : undefined,
    };
    const detailed = { ...observation, details };
    details.claimBindings = this.claimBindings(detailed);
    details.memberClaims = await this.memberClaims.read(detailed, clusters);
    return detailed;
  }

  /** Many workloads take a list for each kind and namespace, and not a request each. */
  private async templateOf(workload: Workload): Promise<KubeObject | undefined> {
    const { fleet } = this.options;
    if (!this.isOfMany) return fleet.template(workload);
    const key = `${workload.apiVersion} ${workload.kind} ${workload.namespace}`;
    const listing = this.templateLists.get(key) ?? fleet.templatesLike(workload).then(byName);
    this.templateLists.set(key, listing);
    return (await listing).get(workload.name);
  }

  private async templateIfAllowed(
    binding: Binding,
    hasManifest: boolean,
  ): Promise<JsonObject | undefined> {
    const { warn } = this.options;
    try {
      return (await this.templateOf(workloadOf(binding))) as RawObject | undefined;
    } catch (error) {
      const { kind } = binding.spec.resource;
      if (hasManifest && error instanceof Failure) {
        warn(`what overrides make of a ${kind} on a new cluster is unknown: ${error.message}`);
        return undefined;
      }
      if (!isForbidden(error)) throw error;
      warn(
        `the volumes of a ${kind} are unknown; that needs permission to list works, or to read that kind`,
      );
      return undefined;
    }
  }

  private shipsRule(binding: Binding): boolean {
    return hasHealthRule(binding, [], this.options.karmadaVersion);
  }

  private async hasCustomRule(binding: Binding): Promise<boolean | undefined> {
    const { fleet, karmadaVersion: version } = this.options;
    this.customizations ??= listIfPossible(fleet, CUSTOMIZATIONS, undefined, () => {
      this.areRulesHidden = true;
    });
    const isFound = hasHealthRule(binding, await this.customizations, version);
    return this.areRulesHidden ? undefined : isFound;
  }

  /** A file may hold only some of the bindings. */
  private claimBindings(observation: Observation): Binding[] | undefined {
    const { fleet, index } = this.options;
    const { namespace } = observation.binding.metadata;
    const names = mountedClaims(observation);
    const found = names.flatMap((name) => {
      const key = describeKey({ namespace, name: bindingName(VOLUME_CLAIMS.kind, name) });
      return index.get(key) ?? [];
    });
    const isComplete = index.isComplete && fleet instanceof LiveFleet;
    return isComplete || found.length === names.length ? found : undefined;
  }
}

/** Reads the details of those for which `clustersOf` names the members to look in. */
export async function withDetails(
  observations: readonly Observation[],
  options: ObserverOptions,
  clustersOf: (observation: Observation, position: number) => readonly string[] | undefined,
): Promise<Observation[]> {
  const requests = observations.flatMap((observation, position) => {
    const clusters = clustersOf(observation, position);
    return clusters ? { observation, clusters } : [];
  });
  const detailed = await new DetailsReader(options).read(requests);
  const byOriginal = new Map(
    requests.map(({ observation }, index) => [observation, detailed[index]]),
  );
  return observations.map((each) => byOriginal.get(each) ?? each);
}

/** Reads again the Works and the claims in some clusters. What fails stays as it was known. */
export async function withLatestCopies(
  known: Observation,
  clusters: readonly string[],
  options: Pick<ObserverOptions, 'fleet' | 'warn' | 'signal'>,
): Promise<Observation> {
  // The Work of an evicted or held copy follows no edit.
  const placed = placedClusters(known.binding).filter((cluster) => clusters.includes(cluster));
  const read = await catchFailure(withWorks(options.fleet, [known], () => placed));
  const [observation = known] = read instanceof Failure ? [] : read;
  const { details } = observation;
  if (!details) return observation;
  const claims = await new MemberClaimsReader(options).read(observation, clusters);
  const memberClaims = new Map([...details.memberClaims, ...claims]);
  return { ...observation, details: { ...details, memberClaims } };
}
