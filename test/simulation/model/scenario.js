// A seeded story of faults, commands and kills, and what must be true once it is over.
import { holdsOn } from '../../../src/moves/holds.ts';
import { pinsOn } from '../../../src/karmada/api/pins.ts';
import { surgeOf } from '../../../src/moves/surge/record.ts';
import { sharesOf } from '../../support/objects.js';
import { Command } from './commands.js';
import { controller } from './controller.js';
import { SECOND } from './member.js';
import { randomFrom } from './random.js';
import { Violation } from './witness.js';
import { LAYOUTS, SHAPES } from './workloads.js';
import { MEMBERS, World } from './world.js';

const MINUTE = 60 * SECOND;

const toggle = (set, name) => set.delete(name) || set.add(name);
const namesIn = (world) => world.workloads.map(({ spec }) => spec.resource.name);

/** Each begins a fault, or ends it if it has begun. */
const FAULTS = {
  dies(world, member) {
    member.isAlive = !member.isAlive;
    for (const name of namesIn(world)) world.witness.changed(name, member.name);
  },
  crashes: (_world, member, name) => toggle(member.crashes, name),
  isFull: (_world, member, name) => toggle(member.isFull, name),
  refuses: (_world, member, name) => toggle(member.refuses, name),
  isSuspended(world, member, name) {
    const suspension = world.random.chance(0.5)
      ? { dispatching: true }
      : { dispatchingOnClusters: { clusterNames: [member.name] } };
    if (!world.suspensions.delete(name)) world.suspensions.set(name, suspension);
    world.editTemplate(name);
    for (const each of MEMBERS) world.witness.changed(name, each);
  },
};

export function inject(world, fault, member, name) {
  world.log(`toggled: ${member} ${fault} (${name})`);
  FAULTS[fault](world, world.members.get(member), name);
  world.witness.changed(name, member);
}

function mendEverything(world) {
  world.stalls.clear();
  for (const member of world.members.values()) {
    for (const name of namesIn(world)) {
      if (!member.isAlive) inject(world, 'dies', member.name, name);
      if (member.crashes.has(name)) inject(world, 'crashes', member.name, name);
      if (member.isFull.has(name)) inject(world, 'isFull', member.name, name);
      if (member.refuses.has(name)) inject(world, 'refuses', member.name, name);
      if (world.suspensions.has(name)) inject(world, 'isSuspended', member.name, name);
    }
  }
}

/** Lets time pass until it ends. `meanwhile` is called every second. */
export function runCommand(world, request, settings = {}, meanwhile = () => {}) {
  const command = new Command(world, request, settings);
  const process = command.run();
  world.processes.add(process);
  while (world.processes.has(process)) {
    world.tick();
    meanwhile();
  }
  return command;
}

/** What may follow a kill. */
export const RECOVERIES = {
  again: (world, request, settings) =>
    runCommand(world, { ...request, killAfter: undefined }, settings),
  controller(world, _request, settings) {
    const process = controller(world, settings);
    world.processes.add(process);
    world.run(70);
    // Pins that no move followed are given up after minutes.
    world.now += 6 * MINUTE;
    world.run(15);
    world.processes.delete(process);
  },
  release(world, _request, settings) {
    world.run(45);
    runCommand(world, { verb: 'release' }, settings);
  },
};

/** No move is open, and the members run what is placed on them. Claims and Held copies may stay. */
export function checkAtRest(world) {
  const fail = (message) => world.witness.fail('at rest', message);
  for (const binding of world.workloads) {
    const { name, kind } = binding.spec.resource;
    const shares = sharesOf(binding.spec.clusters);
    const tasks = binding.spec.gracefulEvictionTasks ?? [];
    // An incident may send it where its claim is not, and no mending helps there.
    if (mountOf(world, name) === 'local' && 'c' in shares) continue;
    if (surgeOf(binding)) fail(`${name} has an open surge`);
    if (holdsOn(binding).length > 0) fail(`${name} is still held`);
    if (binding.spec.suspension) fail(`${name} is still suspended`);
    if (Object.keys(shares).length === 0) fail(`${name} is placed nowhere`);
    for (const member of world.members.values()) {
      const task = tasks.find(({ fromCluster }) => fromCluster === member.name);
      if (task && member.name in shares) fail(`${name} went back to ${member.name}`);
      if (task?.purgeMode === 'Never') continue;
      const [ready, share] = [member.ready(name), shares[member.name] ?? 0];
      // A Job cannot be resized, which an incident may ask of it.
      const isRight = kind === 'Job' ? ready > 0 === share > 0 : ready === share;
      if (!isRight) fail(`${name} has ${ready} ready on ${member.name}, and not ${share}`);
      const pins = pinsOn(world.bindingOf(`${name}-settings`));
      if (pins.some(({ cluster }) => cluster === member.name)) {
        fail(`the ConfigMap of ${name} is still pinned on ${member.name}`);
      }
    }
  }
}

const mountOf = (world, name) =>
  world.templates.get(name).spec.template.spec.volumes[0]?.persistentVolumeClaim.claimName;

function workloadsFrom({ pick, chance }) {
  const one = (name) => {
    const shape = pick(['stateless', 'stateless', 'sharedClaim', ...Object.keys(SHAPES)]);
    const layouts = shape === 'localClaim' ? ['uneven', 'pair', 'packed'] : Object.keys(LAYOUTS);
    return {
      name,
      shape,
      layout: pick(layouts),
      purgeMode: chance(0.7) ? 'Gracefully' : pick(['Directly', 'Never', 'Never']),
    };
  };
  const web = one('web');
  return web.shape === 'sharedClaim' ? [web, { ...one('api'), shape: web.shape }] : [web];
}

function requestFrom(world) {
  const { pick, chance, between } = world.random;
  const binding = pick(world.workloads);
  const evicted = (binding.spec.gracefulEvictionTasks ?? []).map(({ fromCluster }) => fromCluster);
  const placed = (binding.spec.clusters ?? []).map(({ name }) => name);
  const ways = evicted.length > 0 ? ['restore', 'restore', 'undo', 'undo', 'release'] : [];
  const verb = pick(['rebalance', 'surge', 'surge', 'evict', 'evict', 'evict', ...ways]);
  const cluster =
    verb === 'evict' ? (pick(placed) ?? 'a') : ways.includes(verb) ? pick(evicted) : undefined;
  const workload = chance(0.5) ? binding.spec.resource.name : undefined;
  return { verb, cluster, workload, killAfter: chance(0.5) ? between(1, 7) : undefined };
}

function tell(world, settings) {
  const { pick, chance, between } = world.random;
  const trouble = pick([0.05, 0.15, 0.35]);
  const fault = () =>
    inject(
      world,
      pick(['dies', 'crashes', ...Object.keys(FAULTS)]),
      pick(MEMBERS),
      pick(namesIn(world)),
    );
  const edit = () => {
    const name = pick(namesIn(world));
    const scales =
      world.templates.get(name).kind === 'Deployment' && !mountOf(world, name) && chance(0.5);
    const spec = scales ? { replicas: between(4, 8) } : {};
    world.log(`${name} is edited ${JSON.stringify(spec)}`);
    world.editTemplate(name, spec);
  };
  const stall = () => {
    const seconds = pick([8, 20, 50]);
    const pass = pick(['beginScheduling', 'beginScheduling', 'syncDependencies']);
    world.log(`${pass} stalls for ${seconds}s`);
    world.stalls.set(pass, world.now + seconds * SECOND);
  };
  const meanwhile = () => chance(trouble / 8) && pick([fault, fault, edit, stall])();
  const hasHadTrouble = () =>
    world.stalls.size > 0 || world.history.some((line) => line.includes('toggled'));
  const running = chance(0.3) ? controller(world, settings) : undefined;
  if (running) world.processes.add(running);
  for (let round = 0; round < 6; round += 1) {
    if (chance(2 * trouble)) fault();
    if (chance(trouble)) pick([edit, stall])();
    world.run(pick([0, 2, 14, 14, 25]));
    const request = requestFrom(world);
    const { wasKilled, results } = runCommand(world, request, settings, meanwhile);
    if (!hasHadTrouble() && Object.values(results).includes('timed out')) {
      world.witness.fail('hang', `${request.verb} timed out, though nothing is wrong`);
    }
    if (wasKilled && chance(0.5)) {
      world.run(pick([0, 3, 15]));
      pick(Object.values(RECOVERIES))(world, request, settings);
    }
  }
  world.processes.delete(running);
  mendEverything(world);
  RECOVERIES.controller(world, undefined, {
    ...settings,
    restoreAfter: undefined,
    releaseAfter: undefined,
  });
  checkAtRest(world);
}

/** Adds what led to a violation to its message. */
export function withHistory(world, title, story) {
  try {
    return story();
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    throw new Violation([error.message, title, ...world.history.slice(-60)].join('\n'));
  }
}

/** `rules` replaces those of the check, and `tamper` alters our writes. */
export function simulate(seed, { rules, tamper } = {}) {
  const random = randomFrom(seed);
  const workloads = workloadsFrom(random);
  const world = new World(workloads, random);
  const settings = {
    rules,
    tamper,
    skew: random.pick([0, -6, -11, 11]) * MINUTE,
    restoreAfter: random.pick([undefined, 30 * SECOND]),
    releaseAfter: random.pick([undefined, undefined, MINUTE]),
  };
  withHistory(world, `seed ${seed}: ${JSON.stringify(workloads)}`, () => tell(world, settings));
  return world;
}
