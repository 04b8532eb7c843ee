// The four functions of `require("kube")`.
import { luaTable, raises, toLua } from '../../support/lua.js';

const nil = undefined;

luaTable('resourceAdd', [
  ['adds quantities', 'kube.resourceAdd("1", "250m", "0.5")', '1750m'],
  ['writes the sum with the largest whole suffix', 'kube.resourceAdd("512Mi", "512Mi")', '1Gi'],
  ['keeps the format of the first: binary', 'kube.resourceAdd("1Ki", "1024")', '2Ki'],
  ['keeps the format of the first: decimal', 'kube.resourceAdd("1024", "1Ki")', '2048'],
  ['takes no format from a zero', 'kube.resourceAdd("0", "1Ki")', '1Ki'],
  ['adds a negative quantity', 'kube.resourceAdd("1", "-1500m")', '-500m'],
  ['gives zero for nothing', 'kube.resourceAdd()', '0'],
  ['refuses a number', 'kube.resourceAdd("1", 2)', raises()],
  ['refuses what is no quantity', 'kube.resourceAdd("1GB")', raises()],
]);

luaTable('getResourceQuantity', [
  ['reads a decimal suffix', 'kube.getResourceQuantity("2k")', 2000],
  ['reads a binary suffix', 'kube.getResourceQuantity("2Ki")', 2048],
  ['reads an exponent', 'kube.getResourceQuantity("2e3")', 2000],
  ['gives a fraction for millis', 'kube.getResourceQuantity("250m")', 0.25],
  ['gives zero for nil', 'kube.getResourceQuantity(nil)', 0],
  ['refuses a negative quantity', 'kube.getResourceQuantity("-1")', raises()],
  ['refuses a number', 'kube.getResourceQuantity(1)', raises()],
  ['takes exactly one argument', 'kube.getResourceQuantity("1", "2")', raises()],
]);

const requirements = (spec) => `kube.accuratePodRequirements(${toLua({ spec })})`;
const request = (spec) => `${requirements(spec)}.resourceRequest`;
const asking = (requests, limits = {}) => ({ name: 'c', resources: { requests, limits } });
const cores = (...amounts) => amounts.map((cpu) => asking({ cpu }));

const ON_SSD = {
  nodeSelectorTerms: [{ matchExpressions: [{ key: 'disk', operator: 'In', values: ['ssd'] }] }],
};

luaTable('accuratePodRequirements', [
  ['containers add up', request({ containers: cores('1', '500m') }), { cpu: '1500m' }],
  [
    'a limit stands in only for a missing request',
    request({ containers: [asking({ cpu: '1' }, { cpu: '2', memory: '1Gi' })] }),
    { cpu: '1', memory: '1Gi' },
  ],
  [
    'the largest init container counts, if it is larger',
    request({ containers: cores('1', '1'), initContainers: cores('3', '2') }),
    { cpu: '3' },
  ],
  [
    'a smaller init container does not',
    request({ containers: cores('2', '2'), initContainers: cores('3') }),
    { cpu: '4' },
  ],
  [
    'a sidecar is only an init container',
    request({
      containers: cores('2'),
      initContainers: [{ ...asking({ cpu: '1' }), restartPolicy: 'Always' }],
    }),
    { cpu: '2' },
  ],
  [
    'the overhead comes on top of an init container too',
    request({ containers: cores('1'), initContainers: cores('3'), overhead: { cpu: '1' } }),
    { cpu: '4' },
  ],
  [
    "each container's CPU is rounded up to millicores",
    request({ containers: cores('100u', '100u') }),
    { cpu: '2m' },
  ],
  [
    'bytes are written with a binary suffix',
    request({ containers: [asking({ 'ephemeral-storage': '2048' })] }),
    { 'ephemeral-storage': '2Ki' },
  ],
  [
    'pod-level resources are ignored',
    request({ containers: cores('1'), resources: { requests: { cpu: '8' } } }),
    { cpu: '1' },
  ],
  [
    'the node claim has the selector and the required affinity',
    requirements({
      nodeSelector: { pool: 'fast' },
      affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: ON_SSD } },
    }),
    { nodeClaim: { nodeSelector: { pool: 'fast' }, hardNodeAffinity: ON_SSD } },
  ],
  ['a pod that asks for nothing gives nil', requirements({ containers: cores('0') }), nil],
  ['a bad quantity is refused', requirements({ containers: cores('lots') }), raises()],
  ['nil is refused', 'kube.accuratePodRequirements(nil)', raises()],
]);

const dependencies = (spec, namespace = '"shop"') =>
  `kube.getPodDependencies(${toLua({ spec })}, ${namespace})`;
const found = (kind) => [{ apiVersion: 'v1', kind, namespace: 'shop', name: 'x' }];
const [CONFIG_MAP, SECRET] = [found('ConfigMap'), found('Secret')];

const X = { name: 'x' };
const volume = (source) => ({ volumes: [{ name: 'v', ...source }] });
const env = (valueFrom) => ({ containers: [{ env: [{ name: 'E', valueFrom }] }] });
const FROM_CONFIG_MAP = [{ envFrom: [{ configMapRef: X }] }];
const DRIVERS = ['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'];

const REFERENCES = [
  ["a container's envFrom", { containers: FROM_CONFIG_MAP }, CONFIG_MAP],
  ["an init container's", { initContainers: FROM_CONFIG_MAP }, CONFIG_MAP],
  ["an ephemeral container's", { ephemeralContainers: FROM_CONFIG_MAP }, CONFIG_MAP],
  ['a configMapKeyRef', env({ configMapKeyRef: X }), CONFIG_MAP],
  ['a configMap volume', volume({ configMap: X }), CONFIG_MAP],
  ['a projected ConfigMap', volume({ projected: { sources: [{ configMap: X }] } }), CONFIG_MAP],
  ['a secretKeyRef', env({ secretKeyRef: X }), SECRET],
  ['an image pull secret', { imagePullSecrets: [X] }, SECRET],
  ['a secret volume', volume({ secret: { secretName: 'x' } }), SECRET],
  ['a projected Secret', volume({ projected: { sources: [{ secret: X }] } }), SECRET],
  ['the Secret of azureFile', volume({ azureFile: { secretName: 'x' } }), SECRET],
  ['the Secret of csi', volume({ csi: { nodePublishSecretRef: X } }), SECRET],
  ...DRIVERS.map((name) => [`the Secret of ${name}`, volume({ [name]: { secretRef: X } }), SECRET]),
  ['a ServiceAccount', { serviceAccountName: 'x' }, found('ServiceAccount')],
  [
    'a repeated name once',
    { ...volume({ configMap: X }), containers: FROM_CONFIG_MAP },
    CONFIG_MAP,
  ],
];

luaTable('getPodDependencies', [
  ...REFERENCES.map(([what, spec, expected]) => [`finds ${what}`, dependencies(spec), expected]),
  ['gives nil if there are none', dependencies({ containers: [X] }), nil],
  ['needs its second argument', 'kube.getPodDependencies({})', raises()],
  ['refuses a table as the namespace', dependencies({ imagePullSecrets: [X] }, '{}'), raises()],
]);
