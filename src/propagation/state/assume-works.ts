// Where Works cannot be read, they are taken to hold what Karmada would render now.
import { Failure } from '../../base/errors.ts';
import type { Binding } from '../../karmada/api/binding.ts';
import { workTargetsOf } from '../attach.ts';
import { idOf } from '../object-map.ts';
import { evictingClusters, renderAll } from '../render.ts';
import type { Interpreter } from '../rules/interpreter.ts';
import { workSettingsOf } from './stand-ins.ts';
import type { HeldWorks, PropagationState } from './state.ts';

export async function assumedWorks(
  binding: Binding,
  state: PropagationState,
  interpreter: Interpreter,
): Promise<HeldWorks> {
  const id = idOf(binding.spec.resource);
  const template = state.standIns.has(id) ? undefined : state.templates.get(id);
  const renderings = template && (await renderAll(template, binding, state, interpreter));
  const clusters = [
    ...workTargetsOf(binding).map(({ name }) => name),
    ...evictingClusters(binding, interpreter.release),
  ];
  return new Map(
    clusters.map((cluster) => {
      const rendering = renderings?.get(cluster);
      const manifest = rendering instanceof Failure ? undefined : rendering?.manifest;
      return [cluster, { ...workSettingsOf(binding, cluster), manifest }];
    }),
  );
}
