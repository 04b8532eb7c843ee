// Whether a deleted object is gone from the control plane and from every member.
import pLimit from 'p-limit';
import { catchFailure, Failure, type Warn } from '../../base/errors.ts';
import { textAt } from '../../base/json.ts';
import { listed } from '../../base/text.ts';
import {
  bindingName,
  bindingResource,
  describeWorkload,
  type Workload,
} from '../../karmada/api/binding.ts';
import { clusterSchema, isReady } from '../../karmada/api/cluster.ts';
import { CLUSTERS, WORKS } from '../../karmada/api/resources.ts';
import { bindingNamedBy, clusterOfWork, manifestOf } from '../../karmada/api/work.ts';
import type { LiveFleet } from '../../karmada/fleet/live-fleet.ts';
import { MemberFailure } from '../../karmada/fleet/member.ts';
import type { RawObject } from '../../kube/objects.ts';
import { validate } from '../../kube/schema.ts';
import { idOf } from '../../propagation/object-map.ts';
import { Gap, listInScope } from '../../propagation/state/scope.ts';
import { isTemplateKind } from '../../propagation/templates.ts';

const REQUESTS_AT_ONCE = 16;

export interface DeletionOptions {
  fleet: LiveFleet;
  warn: Warn;
  signal: AbortSignal;
}

function idOfManifest(work: RawObject): string {
  const manifest = manifestOf(work);
  const [apiVersion = '', kind = ''] = [textAt(manifest, 'apiVersion'), textAt(manifest, 'kind')];
  const name = textAt(manifest, 'metadata', 'name') ?? '';
  return idOf({ apiVersion, kind, name, namespace: textAt(manifest, 'metadata', 'namespace') });
}

function isWorkOf(work: RawObject, workload: Workload): boolean {
  const binding = bindingNamedBy(work);
  if (!binding) return idOfManifest(work) === idOf(workload);
  const { kind, namespace, name } = workload;
  return binding.namespace === namespace && binding.name === bindingName(kind, name);
}

/** A Work goes once its member has accepted the deletion, and a finalizer there can hold the object longer. */
async function membersHolding(
  workload: Workload,
  { fleet, warn, signal }: DeletionOptions,
): Promise<string[]> {
  const resource = await fleet.resourceFor(workload);
  const clusters = await listInScope(fleet, CLUSTERS, undefined);
  if (!resource || clusters instanceof Gap) return [];
  const ready = clusters.filter((each) => {
    const cluster = validate(clusterSchema, each);
    return !(cluster instanceof Failure) && isReady(cluster);
  });
  const holding = await pLimit(REQUESTS_AT_ONCE).map(ready, async ({ metadata: { name } }) => {
    const object = await catchFailure(fleet.member(name).find(resource, workload, { signal }));
    if (!(object instanceof Failure)) {
      if (object?.metadata.labels?.['karmada.io/managed'] === 'true') return [name];
      // What is preserved loses that label, and no wait would see it go.
      if (object) {
        warn(
          `${name} keeps a ${describeWorkload(workload)} that Karmada does not manage, as after preserveResourcesOnDeletion`,
        );
      }
      return [];
    }
    if (object instanceof MemberFailure && object.hop === 'controlPlane') throw object;
    if (!(object instanceof MemberFailure && object.reason === 'NotServed')) {
      warn(
        `${name} cannot be asked, so the object counts as deleted there because its Work is gone: ${object.message}`,
      );
    }
    return [];
  });
  return holding.flat();
}

/** What still has it. Undefined once nothing does. */
export async function remainsOf(
  workload: Workload,
  options: DeletionOptions,
): Promise<string | undefined> {
  const { fleet, warn } = options;
  const { kind, namespace, name } = workload;
  const resource = await fleet.resourceFor(workload);
  if (resource && (await fleet.find(resource, workload))) return 'the control plane still has it';
  if (!isTemplateKind(workload)) return undefined;
  const binding = await fleet.find(bindingResource(namespace !== undefined), {
    namespace,
    name: bindingName(kind, name),
  });
  if (binding) return 'its binding is still there';

  const works = await listInScope(fleet, WORKS, undefined);
  if (works instanceof Gap) warn(`only its binding is known to be gone, since ${works.reason}`);
  const own = works instanceof Gap ? [] : works.filter((work) => isWorkOf(work, workload));
  const clusters =
    own.length > 0 ? own.map(clusterOfWork) : await membersHolding(workload, options);
  return clusters.length > 0 ? `it is still on ${listed(clusters)}` : undefined;
}
