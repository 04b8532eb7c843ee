// Follows the entry function's object through locals and loops, and checks its fields in a CRD.
import type * as Lua from 'luaparse';
import { fieldAt, isObject, listAt, textAt, type Json } from '../../base/json.ts';
import { didYouMean } from '../../base/text.ts';
import type { CustomizationTarget } from '../customization.ts';
import { childrenOf } from '../lua/parse.ts';
import type { Rule } from '../rules.ts';
import { walkedTable } from './assignments.ts';
import { walk, type LintFinding } from './walk.ts';

interface Known {
  schema: Json;
  path: string;
}

type Scope = Map<string, Known | undefined>;

const METADATA_FIELDS =
  `name generateName namespace uid resourceVersion generation creationTimestamp deletionTimestamp
  deletionGracePeriodSeconds labels annotations ownerReferences finalizers managedFields selfLink`.split(
    /\s+/,
  );
const BUILT_IN = {
  apiVersion: {},
  kind: {},
  metadata: { properties: Object.fromEntries(METADATA_FIELDS.map((name) => [name, {}])) },
};

/** The target's schema, if one of these CRDs defines it. */
export function schemaOf(
  crds: Json[],
  { apiVersion, kind }: CustomizationTarget,
): Json | undefined {
  for (const crd of crds.filter((each) => textAt(each, 'spec', 'names', 'kind') === kind)) {
    const isIt = (version: Json) =>
      `${textAt(crd, 'spec', 'group')}/${textAt(version, 'name')}` === apiVersion;
    const schema = fieldAt(listAt(crd, 'spec', 'versions').find(isIt), 'schema', 'openAPIV3Schema');
    if (!isObject(schema)) continue;
    return isObject(schema.properties)
      ? { ...schema, properties: { ...schema.properties, ...BUILT_IN } }
      : schema;
  }
  return undefined;
}

function elementOf(known: Known | undefined): Known | undefined {
  const schema = fieldAt(known?.schema, 'items') ?? fieldAt(known?.schema, 'additionalProperties');
  return known && schema ? { schema, path: `${known.path}[]` } : undefined;
}

class FieldLinter {
  readonly findings: LintFinding[] = [];
  private readonly reassigned: Set<string>;

  constructor(entry: Lua.Node) {
    const assigned = walk(entry).flatMap(({ node }) =>
      node.type === 'AssignmentStatement' ? node.variables : [],
    );
    this.reassigned = new Set(
      assigned.flatMap((node) => (node.type === 'Identifier' ? node.name : [])),
    );
  }

  /** Checks a node, and gives what is known of its value. */
  visit(node: Lua.Node, scope: Scope): Known | undefined {
    switch (node.type) {
      case 'Identifier':
        return this.reassigned.has(node.name) ? undefined : scope.get(node.name);
      case 'MemberExpression': {
        const base = this.visit(node.base, scope);
        return node.indexer === '.'
          ? this.field(base, node.identifier.name, node.identifier)
          : undefined;
      }
      case 'IndexExpression': {
        const base = this.visit(node.base, scope);
        this.visit(node.index, scope);
        return node.index.type === 'StringLiteral'
          ? this.field(base, node.index.raw.slice(1, -1), node.index)
          : elementOf(base);
      }
      case 'LogicalExpression': {
        const [left, right] = [this.visit(node.left, scope), this.visit(node.right, scope)];
        if (node.operator === 'and') return right;
        return node.right.type === 'TableConstructorExpression' && node.right.fields.length === 0
          ? left
          : undefined;
      }
      case 'LocalStatement': {
        const values = node.init.map((value) => this.visit(value, scope));
        node.variables.forEach(({ name }, index) => scope.set(name, values[index]));
        return undefined;
      }
      case 'ForGenericStatement':
        return this.block(node.body, scope, node.variables, [
          undefined,
          this.iterated(node, scope),
        ]);
      case 'FunctionDeclaration':
        return this.block(node.body, scope, node.parameters);
      default:
        return this.block(childrenOf(node), scope);
    }
  }

  block(
    body: Lua.Node[],
    outer: Scope,
    variables: Lua.Node[] = [],
    values: (Known | undefined)[] = [],
  ): undefined {
    const scope = new Map(outer);
    variables.forEach(
      (each, index) => each.type === 'Identifier' && scope.set(each.name, values[index]),
    );
    for (const node of body) this.visit(node, scope);
  }

  private iterated(loop: Lua.ForGenericStatement, scope: Scope): Known | undefined {
    const table = walkedTable(loop);
    return table ? elementOf(this.visit(table, scope)) : this.block(loop.iterators, scope);
  }

  private field(base: Known | undefined, name: string, node: Lua.Node): Known | undefined {
    const properties = fieldAt(base?.schema, 'properties');
    if (!base || !isObject(properties)) {
      return fieldAt(base?.schema, 'items') ? undefined : elementOf(base);
    }
    const path = base.path === '' ? name : `${base.path}.${name}`;
    const schema = fieldAt(properties, name);
    if (schema) return { schema, path };
    const isOpen = ['x-kubernetes-preserve-unknown-fields', 'x-kubernetes-embedded-resource'].some(
      (key) => fieldAt(base.schema, key),
    );
    if (!isOpen) {
      this.findings.push({
        check: 'field',
        node,
        message: `the schema has no field ${path}`,
        hint: didYouMean(name, Object.keys(properties)),
      });
    }
    return undefined;
  }
}

export function lintFields(
  entry: Lua.FunctionDeclaration,
  { operation }: Rule,
  schema: Json,
): LintFinding[] {
  const object = { schema, path: '' };
  const linter = new FieldLinter(entry);
  linter.block(
    entry.body,
    new Map(),
    entry.parameters,
    operation === 'Retain' ? [object, object] : [object],
  );
  return linter.findings;
}
