// A member cluster, and the truth of what runs in it. It knows nothing of bindings.
export const SECOND = 1000;
const JOB_LENGTH = 25 * SECOND;

export class Member {
  isAlive = true;
  /** The names of the workloads that it will not apply, and of those whose pods are never ready. */
  refuses = new Set();
  crashes = new Set();
  /** Those for which it has room for only two ready pods. Any more that are ready stay so. */
  isFull = new Set();
  /** By name: `{ manifest, pods, endedAt }`. A pod is `{ startedAt, readySince }`. */
  copies = new Map();
  configMaps = new Set();
  /** By name: `{ usedFor }`, the longest that a ready pod has had it. */
  claims = new Map();

  /** `witness` is told of everything that stops or is deleted. */
  constructor(name, { startup, lag }, witness) {
    Object.assign(this, { name, startup, lag, witness });
  }

  ready(name) {
    const pods = this.isAlive ? (this.copies.get(name)?.pods ?? []) : [];
    // Without a health rule, Applied is all that anyone knows.
    if (this.copies.get(name)?.manifest.kind === 'Job') return pods.length;
    return pods.filter(({ readySince }) => readySince !== undefined).length;
  }

  /** Gives the error, if it refuses. */
  apply(manifest, now) {
    const { kind, metadata, spec } = manifest;
    const { name } = metadata;
    if (kind === 'ConfigMap') this.configMaps.add(name);
    if (kind === 'PersistentVolumeClaim') this.addClaim(name);
    if (!spec) return undefined;
    if (this.refuses.has(name)) return 'denied by an admission webhook';
    const copy = this.copies.get(name) ?? { manifest, pods: [] };
    if (copy.manifest.spec.completions !== spec.completions) return 'completions is immutable';
    this.copies.set(name, Object.assign(copy, { manifest }));
    while (copy.pods.length < sizeOf(manifest)) copy.pods.push({ startedAt: now });
    this.shrink(copy, sizeOf(manifest), 'whenScaled');
    return undefined;
  }

  delete({ kind, metadata: { name } }) {
    if (kind === 'PersistentVolumeClaim') this.deleteClaim(name);
    if (kind === 'ConfigMap' && this.configMaps.delete(name)) this.witness.lostConfig(this, name);
    const copy = this.copies.get(name);
    if (!copy) return;
    this.shrink(copy, 0, 'whenDeleted');
    this.copies.delete(name);
  }

  shrink({ manifest, pods }, size, event) {
    const stopped = pods.splice(size);
    if (manifest.spec.persistentVolumeClaimRetentionPolicy?.[event] === 'Delete') {
      stopped.forEach((_, index) => this.deleteClaim(ownClaim(manifest, size + index)));
    }
    if (stopped.some(({ readySince }) => readySince !== undefined)) {
      this.witness.stopped(this, manifest.metadata.name, event);
    }
  }

  addClaim(name) {
    if (!this.claims.has(name)) this.claims.set(name, { usedFor: 0 });
  }

  deleteClaim(name) {
    const claim = this.claims.get(name);
    if (this.claims.delete(name)) this.witness.lostClaim(this, name, claim);
  }

  run(now) {
    for (const [name, copy] of this.copies) {
      const { manifest, pods } = copy;
      pods.forEach((pod, index) => {
        const claims = [...mountedBy(manifest), ...this.makeClaim(manifest, index)];
        const canStart =
          this.configMaps.has(`${name}-settings`) && claims.every((each) => this.claims.has(each));
        const hasRoom = !this.isFull.has(name) || index < 2;
        const isStuck = pod.readySince === undefined && !(canStart && hasRoom);
        if (!this.isAlive || this.crashes.has(name) || isStuck) {
          Object.assign(pod, { startedAt: now, readySince: undefined });
        } else if (now - pod.startedAt >= this.startup) {
          pod.readySince ??= now;
          for (const claim of claims.flatMap((each) => this.claims.get(each) ?? [])) {
            claim.usedFor = Math.max(claim.usedFor, now - pod.readySince);
          }
        }
      });
      const isThrough = ({ readySince }) => now - readySince >= JOB_LENGTH;
      if (manifest.kind === 'Job' && pods.every(isThrough)) copy.endedAt ??= now;
    }
  }

  makeClaim(manifest, index) {
    if (!manifest.spec.volumeClaimTemplates) return [];
    this.addClaim(ownClaim(manifest, index));
    return [ownClaim(manifest, index)];
  }

  /** What Karmada collects. A Job has no health rule, and Kubernetes leaves a zero out. */
  statusOf(name) {
    const copy = this.copies.get(name);
    if (!copy) return { health: 'Healthy' };
    if (copy.manifest.kind === 'Job') {
      const conditions = copy.endedAt ? [{ type: 'Complete', status: 'True' }] : [];
      return { health: 'Healthy', status: { conditions } };
    }
    const [replicas, ready] = [copy.pods.length, this.ready(name)];
    const status = { replicas, ...(ready > 0 && { readyReplicas: ready }) };
    return { health: ready === replicas ? 'Healthy' : 'Unhealthy', status };
  }
}

export const sizeOf = ({ spec }) => spec.replicas ?? spec.parallelism;

export const mountedBy = ({ spec }) =>
  spec.template.spec.volumes.map(({ persistentVolumeClaim }) => persistentVolumeClaim.claimName);

const ownClaim = ({ metadata }, index) => `disk-${metadata.name}-${index}`;
