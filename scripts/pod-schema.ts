// Derives the schema by which the kube module checks a pod template from the client library's
// models, which are too slow to load at run time. Run it after upgrading that library.
import { writeFileSync } from 'node:fs';
import * as models from '@kubernetes/client-node/dist/gen/models/all.js';
import type { GoTypes } from '../src/interpreter/decode.ts';

interface Attribute {
  baseName: string;
  type: string;
  format: string;
}

// The models call a quantity a string.
const QUANTITY_FIELDS = new Set(['limits', 'requests', 'overhead', 'sizeLimit', 'divisor']);
const SCALARS: Record<string, string> = {
  boolean: 'bool',
  Date: 'time',
  IntOrString: 'intOrString',
  any: 'any',
};

const schema: GoTypes = {};

function typeOf(attribute: Attribute): string {
  const { type, format, baseName } = attribute;
  const [, item] = /^Array<(.*)>$/.exec(type) ?? [];
  if (item !== undefined) return `[]${typeOf({ ...attribute, type: item })}`;
  const [, value] = /^\{ \[key: string\]: (.*); \}$/.exec(type) ?? [];
  if (value !== undefined) return `{}${typeOf({ ...attribute, type: value })}`;
  if (type === 'string') return QUANTITY_FIELDS.has(baseName) ? 'quantity' : 'string';
  if (type === 'number') return format || 'int64';
  return SCALARS[type] ?? addStructure(type);
}

function addStructure(model: string): string {
  const name = model.replace(/^V1/, '');
  const { attributeTypeMap } = Reflect.get(models, model) as { attributeTypeMap: Attribute[] };
  schema[name] ??= Object.fromEntries(
    attributeTypeMap.map((attribute) => {
      const keepsZero = attribute.type === 'number' ? '*' : '';
      return [attribute.baseName, keepsZero + typeOf(attribute)];
    }),
  );
  return name;
}

addStructure('V1PodTemplateSpec');
const lines = Object.entries(schema).map(([name, each]) => `  "${name}": ${JSON.stringify(each)}`);
const target = new URL('../src/interpreter/kube-module/pod-schema.json', import.meta.url);
writeFileSync(target, `{\n${lines.join(',\n')}\n}\n`);
