// Asks the rule that Karmada would ask: a customization, a webhook, bundled Lua, or the built-in.
import { catchFailure, Failure } from '../../base/errors.ts';
import { listAt, type Json } from '../../base/json.ts';
import type { Customization } from '../../interpreter/customization.ts';
import { execute, type RuleResults } from '../../interpreter/execute.ts';
import { ruleNamed, type Operation } from '../../interpreter/rules.ts';
import type { Runner } from '../../interpreter/runner.ts';
import type { Release } from '../../karmada/api/releases.ts';
import { groupKindOf, isSameType, type ObjectType } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { withoutSecretValues } from '../../kube/secrets.ts';
import type { DependencyReference } from '../attach.ts';
import type { Size } from '../refresh.ts';
import type { Template } from '../templates.ts';
import { builtInRulesFor } from './built-in.ts';
import { unseenRuleFor } from './unseen.ts';

/** Karmada has a rule that we cannot run. */
export class UnseenRule {
  /** Why an answer that rests on it is not exact. */
  readonly uncertainty: string;

  constructor(kind: string, source: string) {
    this.uncertainty = `Karmada interprets ${kind} with ${source}, which cannot be run here; to make it exact, pass a customization for it with -f`;
  }
}

/** Undefined where the kind has no such rule, and a Failure where its script fails. */
export type RuleAnswer<T> = T | UnseenRule | Failure | undefined;

export interface InterpreterRules {
  customizations: ReadonlyMap<string, Customization>;
  webhooks: readonly KubeObject[];
  unexplainedKinds: ReadonlySet<string>;
}

const asSize = ({ replica, requires }: RuleResults) =>
  ({ replicas: replica, replicaRequirements: requires ?? undefined }) as Size;

const asReferences = (list: Json | undefined) => listAt(list) as unknown as DependencyReference[];

export const SIZING: Operation[] = ['InterpretReplica', 'InterpretComponent'];

/** Whether the kind gets replicas or components without a customization. */
export function isSizedBy(
  release: Release,
  type: ObjectType,
  webhooks: InterpreterRules['webhooks'],
): boolean {
  return (
    builtInRulesFor(type, release).size !== undefined ||
    SIZING.some((operation) => unseenRuleFor(type, operation, webhooks, release))
  );
}

export class Interpreter {
  readonly release: Release;
  private readonly rules: InterpreterRules;
  private readonly runner: Runner;

  constructor(rules: InterpreterRules, runner: Runner, release: Release) {
    this.release = release;
    this.rules = rules;
    this.runner = runner;
  }

  /** `usesComponents` is the MultiplePodTemplatesScheduling gate. */
  async size(template: Template, usesComponents = false): Promise<RuleAnswer<Size>> {
    const asComponents = ({ components }: RuleResults) =>
      ({ components: listAt(components) }) as Size;
    const parts = usesComponents && (await this.ask(template, 'InterpretComponent', asComponents));
    const custom = parts || (await this.ask(template, 'InterpretReplica', asSize));
    return custom ?? builtInRulesFor(template, this.release).size?.(template);
  }

  async revise(template: Template, replicas: number): Promise<RuleAnswer<Template>> {
    const asTemplate = ({ revised }: RuleResults) => revised as Template;
    const custom = await this.ask(template, 'ReviseReplica', asTemplate, replicas);
    return custom ?? builtInRulesFor(template, this.release).revise?.(template, replicas);
  }

  async dependencies(template: Template): Promise<RuleAnswer<DependencyReference[]>> {
    const custom = await this.ask(template, 'InterpretDependency', ({ dependencies }) =>
      asReferences(dependencies),
    );
    return custom ?? builtInRulesFor(template, this.release).dependencies?.(template);
  }

  private async ask<T>(
    object: Template,
    operation: Operation,
    convert: (results: RuleResults) => T,
    replicas?: number,
  ): Promise<RuleAnswer<T>> {
    const customizations = [...this.rules.customizations.values()].filter(
      ({ target, scripts }) => isSameType(target, object) && scripts.has(operation),
    );
    if (customizations.length === 0) {
      const { webhooks, unexplainedKinds } = this.rules;
      const isUnexplained =
        operation !== 'InterpretComponent' &&
        unexplainedKinds.has(groupKindOf(object)) &&
        !isSizedBy(this.release, object, webhooks);
      const source = isUnexplained
        ? 'a rule of its own'
        : unseenRuleFor(object, operation, webhooks, this.release);
      return source === undefined ? undefined : new UnseenRule(object.kind, source);
    }
    // A script could quote a Secret's values in an error, and none of these rules needs them.
    const inputs = { object: withoutSecretValues(object), replicas };
    const results = await catchFailure(
      execute(this.runner, customizations, ruleNamed(operation), inputs),
    );
    return results instanceof Failure ? results : convert(results);
  }
}
