// Changes to a FederatedHPA's spec, with what Karmada's webhook makes of each. The lab confirms them.
const UTILIZATION = { type: 'Utilization', averageUtilization: 50 };
const AVERAGE = { type: 'AverageValue', averageValue: '10' };
const SERVICE = { apiVersion: 'v1', kind: 'Service', name: 'web' };
const POLICY = { type: 'Pods', value: 1, periodSeconds: 15 };

const metric = (type, sources) => ({ metrics: [{ type, ...sources }] });
const cpu = (target, more) => metric('Resource', { resource: { name: 'cpu', target }, ...more });
const perPod = (target, name = 'rps') => metric('Pods', { pods: { metric: { name }, target } });
const object = (target, describedObject = SERVICE) =>
  metric('Object', { object: { describedObject, metric: { name: 'rps' }, target } });
const inContainer = (name, container) =>
  metric('ContainerResource', { containerResource: { name, container, target: UTILIZATION } });
const down = (scaleDown) => ({ behavior: { scaleDown } });
const upBy = (policy) => ({ behavior: { scaleUp: { policies: [{ ...POLICY, ...policy }] } } });

/** Each with the field that is at fault. */
export const REFUSED_SPECS = [
  ['spec.minReplicas', { minReplicas: 0 }],
  ['spec.maxReplicas', { maxReplicas: 0 }],
  ['spec.maxReplicas', { minReplicas: 5, maxReplicas: 4 }],
  ['spec.scaleTargetRef.name', { scaleTargetRef: { kind: 'Deployment', name: 'shop/web' } }],
  [
    'spec.metrics',
    metric('External', { external: { metric: { name: 'queue' }, target: AVERAGE } }),
  ],
  [
    'spec.metrics[0].pods',
    cpu(UTILIZATION, { pods: { metric: { name: 'rps' }, target: AVERAGE } }),
  ],
  ['spec.metrics[0].resource.target', cpu({ type: 'Utilization' })],
  ['spec.metrics[0].resource.target', cpu({ ...UTILIZATION, averageValue: '1' })],
  ['spec.metrics[0].resource.target.type', cpu({ ...UTILIZATION, type: 'utilization' })],
  [
    'spec.metrics[0].resource.target.averageUtilization',
    cpu({ ...UTILIZATION, averageUtilization: 0 }),
  ],
  ['spec.metrics[0].pods.target', perPod({ type: 'Value', value: '10' })],
  ['spec.metrics[0].pods.target.averageValue', perPod({ ...AVERAGE, averageValue: '0' })],
  ['spec.metrics[0].pods.metric.name', perPod(AVERAGE, 'requests/s')],
  ['spec.metrics[0].object.target', object(UTILIZATION)],
  ['spec.metrics[0].object.target.value', object({ type: 'Value', value: '-1' })],
  ['spec.metrics[0].object.describedObject.name', object(AVERAGE, { ...SERVICE, name: '..' })],
  ['spec.metrics[0].containerResource.name', inContainer('gpu', 'web')],
  ['spec.metrics[0].containerResource.container', inContainer('cpu', 'Web')],
  ['spec.behavior.scaleDown.stabilizationWindowSeconds', down({ stabilizationWindowSeconds: -1 })],
  [
    'spec.behavior.scaleDown.stabilizationWindowSeconds',
    down({ stabilizationWindowSeconds: 3601 }),
  ],
  ['spec.behavior.scaleDown.selectPolicy', down({ selectPolicy: 'max' })],
  ['spec.behavior.scaleDown.policies', down({ policies: [] })],
  ['spec.behavior.scaleUp.policies[0].type', upBy({ type: 'Replicas' })],
  ['spec.behavior.scaleUp.policies[0].value', upBy({ value: 0 })],
  ['spec.behavior.scaleUp.policies[0].periodSeconds', upBy({ periodSeconds: 1801 })],
];

export const ADMITTED_SPECS = [
  { minReplicas: 4, maxReplicas: 4 },
  { metrics: [] },
  { behavior: {} },
  cpu({ ...AVERAGE, type: 'Utilization' }),
  perPod({ ...AVERAGE, averageValue: '1n' }),
  object({ ...AVERAGE, type: 'Value' }),
  inContainer('example.com/gpu', 'web'),
  inContainer('hugepages-2Mi', 'web'),
  down({ stabilizationWindowSeconds: 3600, selectPolicy: 'Disabled' }),
  down({ stabilizationWindowSeconds: 0 }),
  upBy({ periodSeconds: 1800 }),
];
