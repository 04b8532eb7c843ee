// Ways back that are too rare for the seeds to be relied on. The witness judges them as it does those.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { randomFrom } from './model/random.js';
import { inject, runCommand, withHistory } from './model/scenario.js';
import { World } from './model/world.js';

/** The story gets a function that runs a command, and then lets the members catch up. */
function play(workload, story) {
  const world = new World([{ name: 'web', ...workload }], randomFrom(1));
  const run = (verb, cluster) => {
    const { results } = runCommand(world, { verb, cluster, workload: 'web' });
    world.run(20);
    return results.web;
  };
  withHistory(world, 'which came of:', () => story(run, world));
}

test('undoing the earlier of two evictions keeps the claims of the replacement', () => {
  play({ shape: 'deletes', layout: 'byRoom' }, (run, { members }) => {
    assert.deepEqual([run('evict', 'b'), run('evict', 'a')], ['done', 'done']);
    run('undo', 'b');
    assert.ok(members.get('c').claims.has('disk-web-0'));
  });
});

test('an undo does not dip when the rest of the old placement has stopped', () => {
  play({ shape: 'stateless', layout: 'onBackup', purgeMode: 'Never' }, (run, { members }) => {
    assert.deepEqual([run('evict', 'b'), run('surge')], ['done', 'done']);
    assert.equal(members.get('c').ready('web'), 0);
    run('undo', 'b');
    assert.equal(members.get('b').ready('web'), 3);
  });
});

test('a surge that fails keeps the claims of a new copy that has served', () => {
  play({ shape: 'deletes', layout: 'lopsided' }, (run, world) => {
    inject(world, 'crashes', 'c', 'web');
    assert.notEqual(run('surge'), 'done');
    assert.ok(world.members.get('b').claims.has('disk-web-0'));
  });
});

test('a restore that fails does not go back to a member that is dead', () => {
  play({ shape: 'stateless', layout: 'duplicated' }, (run, world) => {
    assert.equal(run('evict', 'a'), 'done');
    inject(world, 'dies', 'b', 'web');
    inject(world, 'isFull', 'a', 'web');
    world.run(15);
    run('restore', 'a');
    assert.equal(world.members.get('a').ready('web'), 2);
  });
});
