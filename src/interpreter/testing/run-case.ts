// Runs one test case, and compares the result with what it expects.
import type { Difference } from '../../base/diff.ts';
import { Failure, catchFailure, describeLocation, type Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Customization } from '../customization.ts';
import { Mismatch } from '../decode.ts';
import { execute, scriptsFor, targetOf } from '../execute.ts';
import type { Runner } from '../runner.ts';
import { parseCase, type TestCase } from './cases.ts';
import { compare } from './compare.ts';

interface CaseOutcome {
  /** From the expected to the actual. */
  differences?: Difference[];
  failure?: Failure;
  comparesNothing?: boolean;
  /** What `--update` would write as its output. */
  updatedOutput?: JsonObject;
}

export interface CaseResult extends CaseOutcome {
  testCase: TestCase;
  passed: boolean;
}

async function evaluateCase(
  runner: Runner,
  customizations: Customization[],
  testCase: TestCase,
  warn: Warn,
): Promise<CaseOutcome> {
  const { rule, inputs, output, error } = parseCase(testCase, warn);
  // A missing script must not pass for the error that a case expects.
  scriptsFor(targetOf(inputs.object), rule, customizations);
  const warnOfResult: Warn = (message) =>
    warn(`${describeLocation(testCase.location)}: ${message}`);
  const results = await catchFailure(execute(runner, customizations, rule, inputs, warnOfResult));
  if (results instanceof Failure) {
    if (error === undefined) return { failure: results };
    if (results.message.includes(error)) return {};
    const message = `the error should contain "${error}", and is: ${results.message}`;
    return { failure: new Failure(message, { location: results.location }) };
  }
  if (error !== undefined) {
    return { failure: new Failure('the case expects an error, and the script succeeded') };
  }

  const { differences, updatedOutput } = compare(output, results);
  const comparesNothing = Object.keys(output).length === 0;
  return {
    differences,
    comparesNothing,
    updatedOutput: comparesNothing || differences.length > 0 ? updatedOutput : undefined,
  };
}

export async function runCase(
  runner: Runner,
  customizations: Customization[],
  testCase: TestCase,
  warn: Warn,
): Promise<CaseResult> {
  let outcome = await catchFailure(evaluateCase(runner, customizations, testCase, warn));
  if (outcome instanceof Mismatch) outcome = new Failure(`its output has ${outcome.message}`);
  if (outcome instanceof Failure) return { testCase, passed: false, failure: outcome };
  return { testCase, passed: !outcome.failure && !outcome.differences?.length, ...outcome };
}
