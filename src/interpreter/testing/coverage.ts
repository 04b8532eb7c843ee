// Measures which lines of each rule the cases run.
import { groupBy, sumOf } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import type { Customization } from '../customization.ts';
import { parseScript } from '../lua/parse.ts';
import { ScriptError } from '../lua/script-error.ts';
import { countedOffsets } from '../lua/translate.ts';
import type { Operation } from '../rules.ts';
import type { Script } from '../script.ts';

export interface RuleCoverage {
  file: string;
  customization: string;
  operation: Operation;
  /** For each line of the file on which a statement starts, the calls that ran it. */
  calls: Map<number, number>;
}

/** Records the statements that scripts reach. */
export class Coverage {
  private readonly reached = new Map<Script, Map<number, number>>();

  readonly record = (script: Script, offset: number): void => {
    const counts = this.reached.get(script) ?? new Map<number, number>();
    this.reached.set(script, counts.set(offset, (counts.get(offset) ?? 0) + 1));
  };

  of(customizations: Customization[]): RuleCoverage[] {
    return customizations.flatMap((each) => this.rulesOf(each));
  }

  private rulesOf({ name, scripts }: Customization): RuleCoverage[] {
    return [...scripts].map(([operation, script]) => {
      const calls = new Map<number, number>();
      for (const offset of statementsOf(script)) {
        const { line = 1 } = script.locate(offset);
        calls.set(line, Math.max(calls.get(line) ?? 0, this.reached.get(script)?.get(offset) ?? 0));
      }
      return { file: script.source.name, customization: name, operation, calls };
    });
  }
}

/** A script that does not parse counts as one line that never ran. */
function statementsOf({ text }: Script): number[] {
  try {
    return countedOffsets(parseScript(text).chunk);
  } catch (error) {
    if (error instanceof ScriptError) return [0];
    throw error;
  }
}

export function uncoveredLines({ calls }: RuleCoverage): number[] {
  return [...calls]
    .filter(([, count]) => count === 0)
    .map(([line]) => line)
    .sort((a, b) => a - b);
}

/** Rounded down to a tenth, so that 100 means every line. */
export function percentCovered(rules: RuleCoverage[]): number {
  const lines = sumOf(rules, ({ calls }) => calls.size);
  const covered = lines - sumOf(rules, (rule) => uncoveredLines(rule).length);
  return lines === 0 ? 100 : Math.floor((covered * 1000) / lines) / 10;
}

export function requireCoverage(rules: RuleCoverage[], minimum: number): void {
  const percent = percentCovered(rules);
  if (percent < minimum) {
    throw new Failure(`coverage is ${percent}%, below the minimum of ${minimum}%`);
  }
}

export function asLcov(rules: RuleCoverage[]): string {
  const records = [...groupBy(rules, ({ file }) => file)].flatMap(([file, own]) => {
    const lines = own.flatMap(({ calls }) => [...calls]).sort(([a], [b]) => a - b);
    return [
      `SF:${file}`,
      ...lines.map(([line, count]) => `DA:${line},${count}`),
      `LF:${lines.length}`,
      `LH:${lines.filter(([, count]) => count > 0).length}`,
      'end_of_record',
    ];
  });
  return records.map((record) => `${record}\n`).join('');
}
