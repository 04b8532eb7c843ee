import { Failure } from '../errors.ts';
import { fieldAt, textAt, type Json } from '../json.ts';
import type { Manifest } from '../kube/files/manifests.ts';
import { decode, Mismatch } from './decode.ts';
import { RESULT_SCHEMA } from './result-schema.ts';

/** The items in a status file: one a document, a list of them, or a binding's aggregated status. */
export function readStatusItems(manifests: Manifest[]): Json[] {
  return manifests.flatMap(({ value, source }) => {
    const isBinding = /^(Cluster)?ResourceBinding$/.test(textAt(value, 'kind') ?? '');
    const items = isBinding ? (fieldAt(value, 'status', 'aggregatedStatus') ?? []) : value;
    return (Array.isArray(items) ? items : [items]).map((item) => {
      try {
        return decode(item, 'StatusItem', RESULT_SCHEMA);
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        throw new Failure(`a status item has ${error.message}`, { location: source.locate(item) });
      }
    });
  });
}
