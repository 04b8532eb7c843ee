// What `interpret --operation` prints: the results of one rule.
import type { Difference } from '../base/diff.ts';
import type { Json } from '../base/json.ts';
import type { RuleResults } from '../interpreter/execute.ts';
import type { Operation } from '../interpreter/rules.ts';
import { writeYaml } from '../kube/yaml/write.ts';
import { differenceItem, type DifferenceItem } from './diff.ts';

/** It has only the results of its operation, under karmadactl's names. */
export interface RuleResultsItem {
  operation: string;
  retained?: Json;
  revised?: Json;
  aggregatedStatus?: Json;
  components?: Json;
  status?: Json;
  healthy?: Json;
  dependencies?: Json;
  replica?: Json;
  requires?: Json;
  /** Only with `--diff`. */
  differences?: DifferenceItem[];
}

export function ruleResultsItem(
  operation: Operation,
  results: RuleResults,
  differences: Difference[] | undefined,
): RuleResultsItem {
  return {
    operation,
    retained: results.retained,
    revised: results.revised,
    aggregatedStatus: results.aggregatedStatus,
    components: results.components,
    status: results.status,
    healthy: results.healthy,
    dependencies: results.dependencies,
    replica: results.replica,
    requires: results.requires,
    differences: differences?.map(differenceItem),
  };
}

/** As karmadactl prints them: one YAML document a result. */
export function ruleResultsAsText(results: RuleResults): string {
  const documents = Object.entries(results).map(
    ([name, value], index, all) =>
      `---\n# [${index + 1}/${all.length}] ${name}:\n${writeYaml(value)}`,
  );
  return documents.join('');
}
