// Chooses the cases of some suites, and runs them in order.
import { Failure, type Warn } from '../../base/errors.ts';
import type { Meter } from '../../base/meter.ts';
import type { Customization } from '../customization.ts';
import { KUBE_MODULE } from '../kube-module/index.ts';
import { Convoy } from '../lua/convoy.ts';
import { Halted } from '../lua/machine.ts';
import { Sandbox } from '../lua/sandbox.ts';
import { Runner } from '../runner.ts';
import type { Script } from '../script.ts';
import type { TestCase } from './cases.ts';
import type { Coverage } from './coverage.ts';
import { runCase, type CaseResult } from './run-case.ts';
import type { Suite } from './suites.ts';

const CASES_IN_CONVOY = 50;

export interface SelectedCase {
  testCase: TestCase;
  customizations: Customization[];
}

export interface CaseRunOptions {
  coverage?: Coverage;
  meter: Meter;
}

export interface TestRun {
  results: CaseResult[];
  /** What the scripts printed. Like the warnings, it is held so as not to break into progress. */
  printed: string;
  warnings: string[];
}

export function selectCases(suites: Suite[], pattern: RegExp | undefined): SelectedCase[] {
  const selected = suites.flatMap(({ customizations, cases }) =>
    cases
      .filter(({ name }) => pattern?.test(name) ?? true)
      .map((testCase) => ({ customizations, testCase })),
  );
  if (selected.length === 0) throw new Failure(`no case has a name that matches ${pattern}`);
  return selected;
}

/** What it has to tell is held back, because a case may be run again, or beside others. */
async function runHeld(
  { customizations, testCase }: SelectedCase,
  sandbox: Sandbox | Convoy,
  coverage: Coverage | undefined,
) {
  const held = { printed: '', warnings: [] as string[], reached: [] as [Script, number][] };
  const warn: Warn = (message) => void held.warnings.push(message);
  const runner = new Runner(sandbox, {
    warn,
    print: (text) => void (held.printed += text),
    reached: coverage && ((script, offset) => void held.reached.push([script, offset])),
  });
  const result = await runCase(runner, customizations, testCase, warn);
  return { ...held, result };
}

/** In convoys, until one runs out of time. From there on each case runs alone, with all the time. */
export function runCases(
  selected: SelectedCase[],
  { coverage, meter }: CaseRunOptions,
): Promise<TestRun> {
  const sandbox = new Sandbox('karmada', KUBE_MODULE);
  const convoy = new Convoy(sandbox);
  return meter.during('Running cases', selected.length, async (task) => {
    const done: Awaited<ReturnType<typeof runHeld>>[] = [];
    const runNext = async (count: number, where: Sandbox | Convoy) => {
      const next = selected.slice(done.length, done.length + count);
      done.push(...(await Promise.all(next.map((each) => runHeld(each, where, coverage)))));
      await task.step(next.length);
    };
    try {
      while (done.length < selected.length) await runNext(CASES_IN_CONVOY, convoy);
    } catch (error) {
      if (!(error instanceof Halted)) throw error;
    }
    while (done.length < selected.length) await runNext(1, sandbox);

    for (const [script, offset] of done.flatMap(({ reached }) => reached)) {
      coverage?.record(script, offset);
    }
    return {
      results: done.map(({ result }) => result),
      printed: done.map(({ printed }) => printed).join(''),
      warnings: done.flatMap(({ warnings }) => warnings),
    };
  });
}
