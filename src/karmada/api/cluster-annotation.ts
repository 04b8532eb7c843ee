// What we remember about a binding and one cluster is JSON in an annotation of its own:
// `TOPIC.kubectl-karmada.io/CLUSTER`. Annotations survive edits of the template and the policy,
// and do not wake the scheduler. Fields may be added, and never reinterpreted.
import { Failure } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import type { KubeObject } from '../../kube/objects.ts';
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
    const keys = Object.keys(metadata.annotations ?? {}).filter((key) =>
      key.startsWith(this.prefix),
    );
    return keys.map((key) => key.slice(this.prefix.length));
  }

  read({ metadata }: KubeObject, cluster: string): T | undefined {
    const text = metadata.annotations?.[this.prefix + cluster];
    const note = text === undefined ? undefined : validate(this.schema, parseJson(text));
    return note instanceof Failure ? undefined : note;
  }

  /** Annotations for a merge patch. No note removes the annotation. */
  write(cluster: string, note: T | undefined): Record<string, string | null> {
    return { [this.prefix + cluster]: note === undefined ? null : JSON.stringify(note) };
  }
}
