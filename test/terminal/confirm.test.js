// What a rebalance's confirmation offers on a terminal, and what each answer agrees to.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Printer } from '../../src/cli/printer.ts';
import { Session } from '../../src/cli/session.ts';
import { confirmMoves } from '../../src/commands/shared/confirm.ts';
import { runOf } from '../../src/moves/check/check.ts';
import { NO_CONSENT } from '../../src/moves/plan.ts';
import { asSurge, previewRebalance } from '../../src/rebalance/plan.ts';
import { observe } from '../support/decisions.js';
import { start } from '../support/run.js';
import { among, JOB, running, STATEFUL, statefulSet, UNHEALTHY } from '../support/situations.js';

const planOf = (name, options, template) =>
  previewRebalance(observe(running(name, { placement: among(['b']), ...options }), { template }));

const WEB = planOf('web');
const MIXED = [WEB, planOf('db', STATEFUL, statefulSet('db')), planOf('report', JOB)];

/** Gives what was shown before any key, and how each workload that was agreed to would move. */
async function answering(keys, plans, flags = {}, { typedAhead, env } = {}) {
  // A command that ends at once lends its terminal.
  const screen = start('options', { terminal: { columns: 120 }, env });
  const { context } = screen;
  await screen.done;
  if (typedAhead) context.stdin.write(typedAhead);
  const run = runOf(plans, NO_CONSENT);
  const question = { verb: 'Rebalance', isBulk: false, asSurge: (plan) => asSurge(plan, run) };
  const confirming = confirmMoves(
    question,
    plans,
    flags,
    new Session(context, new Printer(context), {}),
  );
  if (keys) await screen.sees(/\[y\/N\]/);
  const shown = screen.output();
  if (env?.TERM === 'dumb') context.stdin.write(keys);
  else if (keys) await screen.press(keys);
  const agreed = (await confirming).map(({ binding, isSurge }) => [
    binding.spec.resource.name,
    isSurge ? 'surge' : 'plain',
  ]);
  return { shown, said: screen.output(), agreed: Object.fromEntries(agreed) };
}

test('a move that would dip is offered as a surge, chosen by default', async () => {
  const { shown, agreed } = await answering('y', [WEB]);
  assert.match(shown, /\[x\] surge.*peaks at 12 replicas.*\(s to change\)/);
  assert.deepEqual(agreed, { web: 'surge' });
});

test('s turns the surge off, and on again', async () => {
  assert.deepEqual((await answering('sy', [WEB])).agreed, { web: 'plain' });
  assert.deepEqual((await answering('ssy', [WEB])).agreed, { web: 'surge' });
  assert.deepEqual((await answering('sy', MIXED)).agreed, { web: 'plain' });
});

test('no surge is offered where nothing would dip', async () => {
  const { shown, agreed } = await answering('y', [planOf('web', { reports: { a: UNHEALTHY } })]);
  assert.doesNotMatch(shown, /s to change/);
  assert.deepEqual(agreed, { web: 'plain' });
});

test('--yes asks nothing, so it is no surge either', async () => {
  assert.deepEqual((await answering('', [WEB], { yes: true })).agreed, { web: 'plain' });
});

test('workloads with data and running Jobs start unticked, and are named if they stay so', async () => {
  const { shown, said, agreed } = await answering('y', MIXED);
  assert.deepEqual(said.match(/\w+(?= is left out)/g), ['db', 'report']);
  assert.match(shown, /\[x\] Deployment.*\n.*\[ \] StatefulSet.*\n.*\[ \] Job[^]*Rebalance 1 of 3/);
  assert.deepEqual(agreed, { web: 'surge' });
});

test('once ticked, each surges if it can', async () => {
  assert.deepEqual((await answering('ay', MIXED)).agreed, {
    web: 'surge',
    db: 'surge',
    report: 'plain',
  });
});

for (const [prompt, plans, env] of [
  ['a question', [WEB]],
  ['a checklist', MIXED],
  ['a terminal that cannot be drawn on', [WEB], { TERM: 'dumb' }],
]) {
  test(`nothing that was typed ahead answers ${prompt}`, async () => {
    for (const typedAhead of ['y\n', 'kubectl get deploy\n', 'ay']) {
      await assert.rejects(answering('n\n', plans, {}, { typedAhead, env }), /cancelled/);
    }
    const { agreed } = await answering('yes\n', plans, {}, { typedAhead: 'san\n', env });
    assert.deepEqual(agreed, { web: 'surge' });
  });
}

test('text that is meant for the shell cancels, whatever keys are in it', async () => {
  for (const plans of [[WEB], MIXED]) {
    for (const text of ['kubectl apply\r', 'yarn test\r', 'u']) {
      await assert.rejects(answering(text, plans), /cancelled/);
    }
  }
});
