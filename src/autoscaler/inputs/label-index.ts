// Finds the objects that a selector matches, without going through all the others.
import { groupBy, oncePer } from '../../base/collections.ts';
import { matches, type SelectorRequirement } from '../../kube/labels.ts';
import type { RawObject } from '../../kube/objects.ts';

export class LabelIndex {
  private readonly objects: RawObject[];
  /** By a label's key, then by its value. A key is indexed when a selector first names it. */
  private readonly byValueOf = oncePer((key: string) =>
    groupBy(this.objects, ({ metadata }) => metadata.labels?.[key]),
  );

  constructor(objects: RawObject[]) {
    this.objects = objects;
  }

  /** In the order in which they were given. */
  select(selector: SelectorRequirement[]): RawObject[] {
    let fewest = this.objects;
    for (const { key, operator, values: [value, ...others] = [] } of selector) {
      if (operator !== 'In' || others.length > 0) continue;
      const candidates = this.byValueOf(key).get(value) ?? [];
      if (candidates.length < fewest.length) fewest = candidates;
    }
    return fewest.filter(({ metadata }) => matches(metadata.labels ?? {}, selector));
  }
}
