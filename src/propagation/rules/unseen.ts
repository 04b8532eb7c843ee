// The rules that Karmada has and that we cannot run: its bundled Lua, and interpreter webhooks.
import { listAt, type Json } from '../../base/json.ts';
import type { Operation } from '../../interpreter/rules.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { shippedRule } from '../../karmada/api/shipped-rules.ts';
import type { ObjectType } from '../../kube/kinds.ts';
import { groupOf, type KubeObject } from '../../kube/objects.ts';

function serves(rule: Json, { apiVersion, kind }: ObjectType, operation: Operation): boolean {
  const asked = {
    operations: operation,
    apiGroups: groupOf(apiVersion),
    apiVersions: apiVersion.replace(/.*\//, ''),
    kinds: kind,
  };
  return Object.entries(asked).every(([field, value]) =>
    listAt(rule, field).some((each) => each === '*' || each === value),
  );
}

/** What carries the operation out for the kind, if it is one of these. */
export function unseenRuleFor(
  type: ObjectType,
  operation: Operation,
  webhookConfigurations: readonly KubeObject[],
  release: Release,
): string | undefined {
  const webhook = webhookConfigurations.find((configuration) =>
    listAt(configuration, 'webhooks')
      .flatMap((each) => listAt(each, 'rules'))
      .some((rule) => serves(rule, type, operation)),
  );
  if (webhook) return `the webhook ${webhook.metadata.name}`;
  if (release.unbundledKinds.includes(`${type.apiVersion} ${type.kind}`)) return undefined;
  return shippedRule(type, operation) === 'bundled' ? 'its bundled Lua' : undefined;
}
