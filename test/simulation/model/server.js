// The API server's bindings. They are replaced and never changed, so what was read stays as it was.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../src/base/json.ts';

function merged(target, patch) {
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (isObject(value)) result[key] = merged(result[key], value);
    else if (value !== undefined) result[key] = JSON.parse(JSON.stringify(value));
  }
  return result;
}

export class Server {
  constructor(bindings) {
    const stored = bindings.map((each) => merged({}, each));
    this.bindings = new Map(stored.map((each) => [each.metadata.name, each]));
  }

  all() {
    return [...this.bindings.values()];
  }

  /** The binding as it is now. */
  get({ metadata }) {
    return this.bindings.get(metadata.name);
  }

  /** A merge patch with no guard. */
  patch(target, changes) {
    const current = this.get(target);
    const next = merged(current, changes);
    if (isDeepStrictEqual(next, current)) return;
    const generation =
      current.metadata.generation + Number(!isDeepStrictEqual(next.spec, current.spec));
    this.bindings.set(target.metadata.name, merged(next, { metadata: { generation } }));
  }
}
