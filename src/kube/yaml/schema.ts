// The js-yaml schema that gives scalars and tags the meaning that they have in Kubernetes.
import { FAILSAFE_SCHEMA, Type } from 'js-yaml';
import { resolvePlainScalar } from './scalars.ts';

export const MERGE_TAG = 'tag:yaml.org,2002:merge';

const resolve = (text: string | null) => resolvePlainScalar(text ?? '');

const plainScalar = new Type('tag:kubernetes.io,2014:scalar', {
  kind: 'scalar',
  resolve: (text: string) => resolve(text) !== text,
  construct: resolve,
});

const mergeKey = new Type(MERGE_TAG, { kind: 'scalar', resolve: (text) => text === '<<' });

const taggedScalars = ['null', 'bool', 'int', 'float'].map(
  (name) => new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', construct: resolve }),
);

const binary = new Type('tag:yaml.org,2002:binary', {
  kind: 'scalar',
  construct: (text: string | null) => Buffer.from(text ?? '', 'base64').toString(),
});

// Kubernetes ignores the tags that it does not know.
const otherTags = (['scalar', 'sequence', 'mapping'] as const).map(
  (kind) => new Type('', { kind, multi: true }),
);

export const KUBERNETES_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [plainScalar, mergeKey],
  explicit: [...taggedScalars, binary, ...otherTags],
});
