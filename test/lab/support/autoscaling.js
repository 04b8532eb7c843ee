// Workloads under a FederatedHPA, whose pods request 100m of CPU and aim at half of it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { object } from './objects.js';
import { Controller } from './plugin.js';
import { deploymentOf } from './workloads.js';

const CPU = {
  type: 'Resource',
  resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 50 } },
};

export const web = (replicas) => deploymentOf('web', replicas, { requests: { cpu: '100m' } });

export function autoscaler(spec, name = 'web') {
  return object('autoscaling.karmada.io/v1alpha1', 'FederatedHPA', name, {
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
      maxReplicas: 20,
      metrics: [CPU],
      behavior: { scaleDown: { stabilizationWindowSeconds: 10 } },
      ...spec,
    },
  });
}

/** Starts `fhpa run` for the site's namespace, with its Lease there. Gives a reader of its log. */
export function startAutoscaler({ lab, namespace }, flags) {
  const line = `fhpa run -n ${namespace} --lease-namespace ${namespace} ${flags}`;
  const logName = `${namespace}-controller`;
  const controller = Controller.create(lab, line.split(' '), {
    kubeconfig: lab.kubeconfig,
    logName,
  });
  controller.start();
  const log = () => readFileSync(path.join(lab.directory, 'log', `${logName}.log`), 'utf8');
  return { log, stop: () => controller.stop() };
}

/** Gives a function to each count that the binding has had from now on, in order. */
export function followReplicas(site) {
  const first = site.binding('web');
  const { bindings } = site.follow('web');
  return () =>
    [first, ...bindings]
      .map(({ spec }) => spec.replicas)
      .filter((replicas, index, all) => replicas !== all[index - 1]);
}
