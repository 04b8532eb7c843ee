// The parts of a template in Kubernetes's dialect of JSONPath, such as `id-{.jobs[-1].id}`.
import type { Json } from '../../base/json.ts';

/** Numbers from JSON are floats. A bigint is a whole number of the template, which equals no float. */
export type Value = Json | bigint;

export type PathStep =
  | { kind: 'field'; name: string }
  | { kind: 'children' }
  | { kind: 'descendants' }
  | { kind: 'index'; at: number }
  | { kind: 'slice'; start?: number; end?: number; stride?: number }
  | { kind: 'union'; paths: PathStep[][] }
  | { kind: 'exists'; path: PathStep[] }
  | { kind: 'compare'; left: PathStep[]; operator: string; right: PathStep[] }
  | { kind: 'text'; text: string }
  | { kind: 'constant'; value: Value };

/** With a body, it is a `range`. */
export interface TemplatePart {
  path: PathStep[];
  body?: TemplatePart[];
}
