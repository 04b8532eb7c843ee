import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Lease } from '../../src/controller/lease.ts';
import { manualClock } from '../support/clock.js';
import { errorReply, fakeApi, noAnswer, ok } from '../support/fake-api.js';
import { NEVER, track } from '../support/promises.js';

const KEY = { namespace: 'karmada-system', name: 'leader' };
const LEASES = '/apis/coordination.k8s.io/v1/namespaces/karmada-system/leases';
const [GET, CREATE, PATCH] = [`GET ${LEASES}/leader`, `POST ${LEASES}`, `PATCH ${LEASES}/leader`];
const LOST = /^lost the lease leader/;

const START = Date.parse('2030-01-01T00:00:00Z');
const atSecond = (second) => `2030-01-01T00:00:${String(second).padStart(2, '0')}.000000Z`;
const OTHERS = { holderIdentity: 'other', leaseDurationSeconds: 15, leaseTransitions: 3 };

/**
 * A 15 s Lease, which is tried every 2 s and must be renewed within 10 s. The server stores every
 * write, unless `server.faults` has another answer for the request.
 */
function setUp(t, spec, duration = 15_000) {
  const clock = manualClock(START);
  const server = {
    spec,
    version: 1,
    faults: {},
    write(changes) {
      server.spec = { ...server.spec, ...changes };
      server.version += 1;
    },
  };
  const stored = () =>
    ok({ metadata: { ...KEY, resourceVersion: String(server.version) }, spec: server.spec });
  const { client, requests } = fakeApi(t, clock, async (line, request) => {
    const fault = await server.faults[line]?.(request);
    if (fault) return fault;
    if (line === GET) return server.spec ? stored() : errorReply(404);
    if (line !== (server.spec ? PATCH : CREATE)) return undefined;
    server.write(request.body.value.spec);
    return stored();
  });
  const logged = [];
  const log = (level, message) => logged.push(`${level}: ${message}`);
  const lease = new Lease(client, { key: KEY, identity: 'me', duration }, log);
  return { clock, server, requests, logged, lease };
}

async function setUpLeader(t, signal = NEVER) {
  const setup = setUp(t);
  await setup.lease.acquire(signal);
  return { ...setup, keeping: track(setup.lease.keep(signal)) };
}

test('a Lease that does not exist is created, and then held', async (t) => {
  const { server, lease } = setUp(t);
  assert.equal(lease.isHeld, false);
  await lease.acquire(NEVER);
  assert.equal(lease.isHeld, true);
  assert.deepEqual(server.spec, {
    holderIdentity: 'me',
    leaseDurationSeconds: 15,
    acquireTime: atSecond(0),
    renewTime: atSecond(0),
  });
});

test('the stated duration is rounded up, so that others never wait too short a time', async (t) => {
  const { server, lease } = setUp(t, undefined, 1400);
  await lease.acquire(NEVER);
  assert.equal(server.spec.leaseDurationSeconds, 2);
});

test('a Lease without a holder is taken at once, guarded by the version that was read', async (t) => {
  const { server, requests, lease } = setUp(t, { ...OTHERS, holderIdentity: '' });
  await lease.acquire(NEVER);
  assert.equal(server.spec.holderIdentity, 'me');
  assert.deepEqual(requests.at(-1).body.value.metadata, { resourceVersion: '1' });
});

test("another's Lease is taken over once it has not changed for the duration that it states", async (t) => {
  const { clock, server, lease } = setUp(t, { ...OTHERS, leaseDurationSeconds: 30 });
  const acquiring = track(lease.acquire(NEVER));
  await clock.advance(30_000);
  assert.deepEqual([acquiring.state, lease.isHeld], ['pending', false]);
  await clock.advance(2000);
  assert.deepEqual([acquiring.state, lease.isHeld], ['fulfilled', true]);
  assert.deepEqual(server.spec, {
    holderIdentity: 'me',
    leaseDurationSeconds: 15,
    leaseTransitions: 4,
    acquireTime: atSecond(32),
    renewTime: atSecond(32),
  });
});

for (const renewTime of ['2001-01-01T00:00:00.000000Z', '2099-01-01T00:00:00.000000Z']) {
  test(`expiry counts from the last change seen, though renewTime is ${renewTime}`, async (t) => {
    const { clock, server, lease } = setUp(t, { ...OTHERS, renewTime });
    const acquiring = track(lease.acquire(NEVER));
    await clock.advance(13_000);
    server.write({ renewTime });
    // The change is seen at 14 s, so the first attempt after it expires is at 30 s.
    await clock.advance(16_999);
    assert.equal(acquiring.state, 'pending');
    await clock.advance(1);
    assert.equal(acquiring.state, 'fulfilled');
  });
}

test("setting the system's time expires neither another's Lease nor our own", async (t) => {
  const standby = setUp(t, OTHERS);
  track(standby.lease.acquire(NEVER));
  const leader = await setUpLeader(t);
  for (const { clock } of [standby, leader]) {
    await clock.advance(0);
    clock.shiftSystemTime(3_600_000);
    await clock.advance(4000);
  }
  assert.deepEqual([standby.lease.isHeld, leader.lease.isHeld], [false, true]);
});

test('the leader renews every 2 s, and changes only renewTime', async (t) => {
  const { clock, server, keeping } = await setUpLeader(t);
  const { spec, version } = server;
  await clock.advance(40_000);
  assert.deepEqual(server.spec, { ...spec, renewTime: atSecond(40) });
  assert.deepEqual([server.version - version, keeping.state], [20, 'pending']);
});

test('the leader outlasts an outage that is shorter than two thirds of the duration', async (t) => {
  const { clock, server, logged, keeping } = await setUpLeader(t);
  server.faults[GET] = () => errorReply(500, 'etcd is down');
  await clock.advance(6000);
  server.faults = {};
  await clock.advance(30_000);
  assert.equal(keeping.state, 'pending');
  assert.equal(logged.length, 3);
  assert.match(logged[0], /^warning: .*etcd is down/);
});

test('a renewal that gets no answer is given up in time for another', async (t) => {
  const { clock, server, keeping } = await setUpLeader(t);
  server.faults[PATCH] = noAnswer;
  await clock.advance(2000);
  server.faults = {};
  await clock.advance(30_000);
  assert.equal(keeping.state, 'pending');
});

for (const [name, fault] of Object.entries({ fails: () => errorReply(500), hangs: noAnswer })) {
  test(`the Lease is lost after two thirds of its duration when renewal ${name}`, async (t) => {
    const { clock, server, lease, keeping } = await setUpLeader(t);
    server.faults[PATCH] = fault;
    await clock.advance(9999);
    assert.deepEqual([lease.isHeld, keeping.state], [true, 'pending']);
    await clock.advance(1);
    assert.equal(lease.isHeld, false);
    assert.match(keeping.error.message, LOST);
  });
}

test('the loss is reported at the deadline, even if that falls between two attempts', async (t) => {
  const { clock, server, keeping } = await setUpLeader(t);
  // Attempts run from 2 s to 4.5 s, and from 6.5 s to 9 s.
  server.faults[PATCH] = () => clock.sleep(2500, NEVER).then(() => errorReply(500));
  await clock.advance(10_000);
  assert.match(keeping.error.message, LOST);
});

test('the Lease is lost as soon as another holder is seen', async (t) => {
  const { clock, server, lease, keeping } = await setUpLeader(t);
  server.write(OTHERS);
  await clock.advance(2000);
  assert.deepEqual([lease.isHeld, server.spec.holderIdentity], [false, 'other']);
  assert.match(keeping.error.message, LOST);
});

test('a leader that was frozen knows that it has lost before any timer fires, and does not renew', async (t) => {
  const { clock, requests, lease, keeping } = await setUpLeader(t);
  const requestsBefore = requests.length;
  clock.freezeFor(10_000);
  assert.equal(lease.isHeld, false);
  await clock.advance(0);
  assert.match(keeping.error.message, LOST);
  assert.equal(requests.length, requestsBefore);
});

test('the time for which the Lease is held counts from the request, not from its answer', async (t) => {
  const { clock, server, lease } = setUp(t);
  server.faults[CREATE] = () => clock.freezeFor(4000);
  await lease.acquire(NEVER);
  clock.freezeFor(5999);
  assert.equal(lease.isHeld, true);
  clock.freezeFor(1);
  assert.equal(lease.isHeld, false);
});

test('acquiring goes on if the answer came so late that renewal is already overdue', async (t) => {
  const { clock, server, lease } = setUp(t);
  server.faults[CREATE] = () => clock.sleep(12_000, NEVER);
  const acquiring = track(lease.acquire(NEVER).then(() => lease.isHeld));
  await clock.advance(15_000);
  assert.deepEqual(acquiring, { state: 'fulfilled', value: true });
});

test('a conflict is not logged, and the next attempt follows', async (t) => {
  const { clock, server, logged, lease } = setUp(t);
  server.faults[CREATE] = () => errorReply(409);
  const acquiring = track(lease.acquire(NEVER));
  await clock.advance(4000);
  assert.deepEqual([acquiring.state, lease.isHeld, logged], ['pending', false, []]);
  server.faults = {};
  await clock.advance(2000);
  assert.equal(acquiring.state, 'fulfilled');
});

for (const [reason, status] of Object.entries({ permission: 403, namespace: 404 })) {
  test(`a missing ${reason} ends the election at once`, async (t) => {
    const { clock, server, lease } = setUp(t);
    server.faults[CREATE] = () => errorReply(status);
    const acquiring = track(lease.acquire(NEVER));
    await clock.advance(0);
    assert.equal(acquiring.error.status, status);
  });
}

test("stopping during a renewal throws the signal's reason, and logs nothing", async (t) => {
  const stop = new AbortController();
  const { clock, server, logged, keeping } = await setUpLeader(t, stop.signal);
  server.faults[PATCH] = noAnswer;
  await clock.advance(2000);
  stop.abort(new Error('stopped'));
  await clock.advance(0);
  assert.deepEqual([keeping.error, logged, clock.pending()], [stop.signal.reason, [], []]);
});

test('releasing clears the holder', async (t) => {
  const { server, lease } = setUp(t);
  await lease.acquire(NEVER);
  await lease.release();
  assert.deepEqual([server.spec.holderIdentity, server.spec.leaseDurationSeconds], ['', 1]);
});

test("releasing leaves another's Lease alone", async (t) => {
  const { server, lease } = setUp(t);
  await lease.acquire(NEVER);
  server.write(OTHERS);
  await lease.release();
  assert.equal(server.spec.holderIdentity, 'other');
});

test('releasing gives up after 2 s, with a warning', async (t) => {
  const { clock, server, logged, lease } = setUp(t);
  await lease.acquire(NEVER);
  server.faults[PATCH] = noAnswer;
  const releasing = track(lease.release());
  await clock.advance(1999);
  assert.equal(releasing.state, 'pending');
  await clock.advance(1);
  assert.equal(releasing.state, 'fulfilled');
  assert.match(logged.join(), /^warning: could not release the lease.*did not answer/);
});
