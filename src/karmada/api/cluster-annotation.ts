// What we remember about a binding and one cluster is JSON in an annotation of its own:
// `TOPIC.kubectl-karmada.io/CLUSTER`. Annotations survive edits of the template and the policy,
// and do not wake the scheduler. Fields may be added, and never reinterpreted.
import { Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { describeKey, type KubeObject } from '../../kube/objects.ts';
import { validate, type Schema } from '../../kube/schema.ts';
import { OUR_PREFIX } from './resources.ts';

export class ClusterAnnotation<T> {
  private readonly prefix: string;
  private readonly schema: Schema<T>;

  constructor(topic: string, schema: Schema<T>) {
    this.prefix = `${topic}.${OUR_PREFIX}/`;
    this.schema = schema;
  }

  clusters({ metadata }: KubeObject): string[] {
    const clusters: string[] = [];
    for (const key in metadata.annotations) {
      if (key.startsWith(this.prefix)) clusters.push(key.slice(this.prefix.length));
    }
    return clusters;
  }

  /** Undefined for a malformed value too. Code that would act on that asks `isMalformed`. */
  read(object: KubeObject, cluster: string): T | undefined {
    const value = this.parse(object, cluster);
    return value instanceof Failure ? undefined : value;
  }

  isMalformed(object: KubeObject, cluster: string): boolean {
    return this.parse(object, cluster) instanceof Failure;
  }

  /** Names the first of these annotations on the object that is malformed. */
  failureOn(object: KubeObject): Failure | undefined {
    const cluster = this.clusters(object).find((each) => this.isMalformed(object, each));
    if (cluster === undefined) return undefined;
    const subject = `${object.kind} ${describeKey(object.metadata)}`;
    return new Failure(`${subject} has a malformed annotation ${this.prefix}${cluster}`, {
      hint: 'the old copy or dependency that it was about is kept; restore its value, or remove it',
    });
  }

  /** Annotations for a merge patch. `undefined` removes the annotation. */
  write(cluster: string, value: T | undefined): Record<string, string | null> {
    return { [this.keyFor(cluster)]: value === undefined ? null : JSON.stringify(value) };
  }

  keyFor(cluster: string): string {
    return this.prefix + cluster;
  }

  private parse({ metadata }: KubeObject, cluster: string): T | Failure | undefined {
    const text = metadata.annotations?.[this.keyFor(cluster)];
    return text === undefined ? undefined : validate(this.schema, parseJson(text));
  }
}
