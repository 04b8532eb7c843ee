// Edits of chart.yaml. An object named `shop` goes by its kind, and any other by its name.
const podOf = ({ spec }) => spec.template.spec;
const appOf = (workload) => podOf(workload).containers[0];

/** Each builds on those before it. */
export const EDITS = {
  'the first apply'() {},
  'the same again'() {},

  'new values'({
    Deployment,
    StatefulSet,
    ConfigMap,
    Secret,
    Service,
    Kiosk,
    NetworkPolicy,
    Role,
  }) {
    appOf(Deployment).image = 'shop:latest';
    appOf(Deployment).resources.requests.cpu = '0.25';
    appOf(StatefulSet).image = 'postgres:17';
    ConfigMap.data.limits = '2';
    Secret.stringData = { token: 'new' };
    Service.spec.ports[1].port = 9091;
    Kiosk.spec.tills = [{ name: 'b' }];
    NetworkPolicy.spec.ingress[0].ports = [{ port: 8080 }];
    Role.rules[0].verbs.push('list');
  },

  'items added and reordered'({ Deployment, Service, RoleBinding, ServiceAccount }) {
    appOf(Deployment).env.reverse().push({ name: 'B', value: '2' });
    podOf(Deployment).containers.push({ name: 'proxy', image: 'envoy:1' });
    Service.spec.ports.unshift({ name: 'https', port: 443 });
    RoleBinding.subjects.push({ kind: 'User', name: 'ann' });
    ServiceAccount.imagePullSecrets.push({ name: 'mirror' });
  },

  async 'what others wrote meanwhile'({ Deployment, ServiceAccount, Kiosk }, plane) {
    const live = await plane.get(Deployment);
    appOf(live).env.splice(1, 0, { name: 'INJECTED', value: 'x' });
    await plane.patch(Deployment, {
      metadata: { labels: { owner: 'ops' } },
      spec: { replicas: 9, template: { spec: { containers: podOf(live).containers } } },
    });
    await plane.patch(ServiceAccount, { imagePullSecrets: [{ name: 'theirs' }] });
    await plane.patch(Kiosk, { spec: { open: true, tills: [{ name: 'z' }] } });
    appOf(Deployment).env.push({ name: 'C', value: '3' });
  },

  'one alternative for another'({ Deployment, DaemonSet, Service, PodDisruptionBudget: budget }) {
    Deployment.spec.strategy = { type: 'Recreate' };
    podOf(Deployment).volumes[0] = { name: 'config', secret: { secretName: 'shop' } };
    appOf(Deployment).readinessProbe = { exec: { command: ['true'] } };
    DaemonSet.spec.updateStrategy = { type: 'OnDelete' };
    Service.spec.type = 'NodePort';
    Service.spec.sessionAffinity = 'ClientIP';
    Service.spec.ports.forEach((port, at) => (port.nodePort = 30_080 + at));
    budget.spec = { minAvailable: 1, selector: budget.spec.selector };
  },

  'and back'({ Deployment, Service }) {
    Deployment.spec.strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1 } };
    Service.spec.type = 'ClusterIP';
    Service.spec.sessionAffinity = 'None';
    Service.spec.ports.forEach((port) => delete port.nodePort);
  },

  'fields and items dropped'({ Deployment, ConfigMap, Secret, CronJob, Kiosk, ServiceAccount }) {
    delete Deployment.spec.replicas;
    delete Deployment.metadata.labels;
    delete podOf(Deployment).serviceAccountName;
    delete podOf(Deployment).initContainers;
    delete appOf(Deployment).resources;
    podOf(Deployment).containers.pop();
    appOf(Deployment).env.splice(0, 2);
    delete ConfigMap.data.limits;
    delete Secret.data.user;
    delete CronJob.spec.failedJobsHistoryLimit;
    delete Kiosk.spec.note;
    delete ServiceAccount.metadata.labels;
  },

  'emptied and null'({ Deployment, Ingress, Kiosk }) {
    appOf(Deployment).env = [];
    podOf(Deployment).tolerations = null;
    Deployment.spec.template.metadata.annotations = {};
    Ingress.spec.tls = [];
    Kiosk.spec.open = null;
  },
};

/** The object, the field that cannot change, and an edit of it. */
export const REFUSED_EDITS = [
  [
    'Deployment',
    'spec.selector',
    ({ spec }) => (spec.selector.matchLabels = spec.template.metadata.labels = { app: 'new' }),
  ],
  [
    'StatefulSet',
    'spec.volumeClaimTemplates',
    ({ spec }) => (spec.volumeClaimTemplates[0].spec.resources.requests.storage = '9Gi'),
  ],
  ['Job', 'spec.template.spec.containers', (job) => (appOf(job).image = 'shop:2.0')],
  ['Job', 'spec.completions', ({ spec }) => (spec.completions = 3)],
  ['PersistentVolumeClaim', 'spec.storageClassName', ({ spec }) => (spec.storageClassName = 'ssd')],
  ['Secret', 'type', (secret) => (secret.type = 'example.com/other')],
  ['Service', 'spec.clusterIP', ({ spec }) => (spec.clusterIP = 'None')],
  ['RoleBinding', 'roleRef', ({ roleRef }) => (roleRef.name = 'other')],
];
