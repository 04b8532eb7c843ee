// Reads the members' statuses that AggregateStatus is given.
import { describeLocation, Failure, type Warn } from '../base/errors.ts';
import { fieldAt, textAt, type Json } from '../base/json.ts';
import type { Manifest } from '../kube/files/manifests.ts';
import { decode, Mismatch } from './decode.ts';
import { RESULT_SCHEMA } from './result-schema.ts';

/** The items in a status file: one a document, a list of them, or a binding's aggregated status. */
export function readStatusItems(manifests: Manifest[], warn: Warn): Json[] {
  const found = manifests.flatMap(({ value, source }) => {
    const isBinding = /^(Cluster)?ResourceBinding$/.test(textAt(value, 'kind') ?? '');
    const items = isBinding ? (fieldAt(value, 'status', 'aggregatedStatus') ?? []) : value;
    return (Array.isArray(items) ? items : [items]).map((item) => {
      try {
        const decoded = decode(item, 'StatusItem', RESULT_SCHEMA);
        if (!textAt(decoded, 'clusterName')) {
          warn(
            `${describeLocation(source.locate(item))}: this is read as a status item, and has no clusterName`,
          );
        }
        return decoded;
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        throw new Failure(`a status item has ${error.message}`, { location: source.locate(item) });
      }
    });
  });
  if (found.length === 0) warn('the status file holds no items');
  return found;
}
