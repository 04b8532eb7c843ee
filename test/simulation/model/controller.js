// `failover run`, as a generator over `decide`.
import { decide } from '../../../src/failover/controller/decide.ts';
import { worksNeeded } from '../../../src/failover/protocol/eviction.ts';
import { Client } from './client.js';
import { TIMEOUT } from './commands.js';

/** Like the real one, it looks again only when something that it watches changes, or it is time. */
export function* controller(world, settings) {
  const { restoreAfter, releaseAfter } = settings;
  const restore = restoreAfter && { after: restoreAfter, timeout: TIMEOUT };
  const options = { mayEvictAt: 0, restore, releaseAfter };
  const client = new Client(world, 'controller', settings);
  const asleep = new Map();
  const watched = ({ binding, dependencies, clusterState }) => [
    binding,
    clusterState,
    ...dependencies,
  ];
  const sleepsOn = ({ metadata }) => {
    const { until = Infinity, seen: [binding, clusterState, ...rest] = [] } =
      asleep.get(metadata.name) ?? {};
    const isSame = (each) => world.server.get(each) === each;
    const isCurrent = clusterState === world.karmada.clusterState;
    return isCurrent && world.now < until && [binding, ...rest].every(isSame);
  };

  for (;;) {
    for (const binding of world.workloads) {
      while (!sleepsOn(binding)) {
        const observation = client.observe(binding, worksNeeded);
        const first = decide(observation, options);
        const { write, until } = first.needsDetailsOn
          ? decide(client.withDetails(observation, first.needsDetailsOn), options)
          : first;
        if (!write) {
          asleep.set(binding.metadata.name, { until, seen: watched(observation) });
          break;
        }
        if (world.random.chance(0.2)) yield;
        client.send(write);
      }
    }
    yield;
  }
}
