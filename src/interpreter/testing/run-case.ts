import type { Difference } from '../../base/diff.ts';
import { Failure, catchFailure, type Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Customization } from '../customization.ts';
import { Mismatch } from '../decode.ts';
import { execute, scriptsFor, targetOf } from '../execute.ts';
import type { Runner } from '../runner.ts';
import { trialOf, type TestCase } from './cases.ts';
import { compare } from './compare.ts';

interface Verdict {
  /** From the expected to the actual. */
  differences?: Difference[];
  failure?: Failure;
  comparesNothing?: boolean;
  /** What `--update` would write as its output. */
  mended?: JsonObject;
}

export interface CaseResult extends Verdict {
  testCase: TestCase;
  passed: boolean;
}

async function judge(
  runner: Runner,
  customizations: Customization[],
  testCase: TestCase,
  warn: Warn,
): Promise<Verdict> {
  const { rule, inputs, output, error } = trialOf(testCase, warn);
  // A missing script must not pass for the error that a case expects.
  scriptsFor(targetOf(inputs.object), rule, customizations);
  const results = await catchFailure(execute(runner, customizations, rule, inputs));
  if (results instanceof Failure) {
    if (error === undefined) return { failure: results };
    if (results.message.includes(error)) return {};
    const message = `the error should contain "${error}", and is: ${results.message}`;
    return { failure: new Failure(message, { location: results.location }) };
  }
  if (error !== undefined) {
    return { failure: new Failure('the case expects an error, and the script succeeded') };
  }

  const { differences, mended } = compare(output, results);
  const comparesNothing = Object.keys(output).length === 0;
  return {
    differences,
    comparesNothing,
    mended: comparesNothing || differences.length > 0 ? mended : undefined,
  };
}

export async function runCase(
  runner: Runner,
  customizations: Customization[],
  testCase: TestCase,
  warn: Warn,
): Promise<CaseResult> {
  let verdict = await catchFailure(judge(runner, customizations, testCase, warn));
  if (verdict instanceof Mismatch) verdict = new Failure(`its output has ${verdict.message}`);
  if (verdict instanceof Failure) return { testCase, passed: false, failure: verdict };
  return { testCase, passed: !verdict.failure && !verdict.differences?.length, ...verdict };
}
