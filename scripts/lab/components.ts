// The command line of each process in a lab.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { FRONT_PROXY, kubeconfigOf, pkiFiles } from './credentials.ts';
import { HOST, type Ports } from './ports.ts';
import type { Programs } from './programs.ts';
import type { Component } from './state.ts';

export type Flags = Record<string, string | number | boolean>;

export interface Plan {
  directory: string;
  programs: Programs;
  ports: Ports;
  members: string[];
  featureGates: string;
  hasEstimators: boolean;
  controllerManagerFlags: Flags;
}

const CONTROL_PLANE_CONTROLLERS = ['namespace', 'garbagecollector'];
const MEMBER_CONTROLLERS = [
  ...CONTROL_PLANE_CONTROLLERS,
  'deployment',
  'replicaset',
  'statefulset',
  'job',
  'persistentvolume-binder',
  'pvc-protection',
  'pv-protection',
];

function component(name: string, program: string, flags: Flags): Component {
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  return { name, program, args };
}

function etcd({ directory, programs, ports }: Plan): Component {
  const client = `http://${HOST}:${ports.etcd}`;
  const peer = `http://${HOST}:${ports.etcdPeer}`;
  return component('etcd', programs.etcd, {
    'data-dir': path.join(directory, 'etcd'),
    'listen-client-urls': client,
    'advertise-client-urls': client,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
    'unsafe-no-fsync': true,
  });
}

/** All API servers share one etcd, each under its own prefix. */
function servingFlags({ directory, ports }: Plan, name: string, port: number): Flags {
  const pki = pkiFiles(directory);
  return {
    'bind-address': HOST,
    'secure-port': port,
    'tls-cert-file': pki.cert,
    'tls-private-key-file': pki.key,
    'etcd-servers': `http://${HOST}:${ports.etcd}`,
    'etcd-prefix': `/${name}`,
    profiling: false,
  };
}

function apiServer(plan: Plan, name: string, port: number, alsoDisabled: string[] = []): Component {
  const pki = pkiFiles(plan.directory);
  const disabled = ['ServiceAccount', 'TaintNodesByCondition', ...alsoDisabled];
  return component(name, plan.programs.apiServer, {
    ...servingFlags(plan, name, port),
    'advertise-address': HOST,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.96.0.0/16',
    'token-auth-file': pki.tokens,
    'authorization-mode': 'RBAC',
    'enable-priority-and-fairness': false,
    'disable-admission-plugins': disabled.join(','),
    'service-account-issuer': `https://${HOST}:${port}`,
    'service-account-key-file': pki.cert,
    'service-account-signing-key-file': pki.key,
    'proxy-client-cert-file': pki.proxyCert,
    'proxy-client-key-file': pki.proxyKey,
    'requestheader-client-ca-file': pki.proxyCert,
    'requestheader-allowed-names': FRONT_PROXY,
    'requestheader-username-headers': 'X-Remote-User',
    'requestheader-group-headers': 'X-Remote-Group',
    'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
  });
}

function kubeControllerManager(plan: Plan, name: string, context: string, controllers: string[]) {
  return component(name, plan.programs.kubeControllerManager, {
    kubeconfig: kubeconfigOf(plan.directory, context),
    controllers: controllers.join(','),
    'leader-elect': false,
    'bind-address': HOST,
    'secure-port': 0,
    'kube-api-qps': 200,
    'kube-api-burst': 300,
  });
}

function kubelet({ directory }: Plan): Component {
  const script = fileURLToPath(new URL('kubelet/main.ts', import.meta.url));
  const args = ['--import', import.meta.resolve('tsx'), script, directory];
  return { name: 'kubelet', program: process.execPath, args };
}

function estimators({ directory, programs, ports, members, hasEstimators }: Plan): Component[] {
  const program = programs.estimator;
  if (!hasEstimators || !program) return [];
  return members.map((member, index) => ({
    ...component(`${member}-estimator`, program, {
      kubeconfig: kubeconfigOf(directory, member),
      'cluster-name': member,
      'server-port': ports.estimator(index),
      'metrics-bind-address': 0,
      'health-probe-bind-address': 0,
    }),
    listensEverywhere: true,
  }));
}

export type Stages = ReturnType<typeof stagesOf>;

/** Each stage needs the one before it to be answering. */
export function stagesOf(plan: Plan) {
  const { directory, programs, ports, members } = plan;
  const kubeconfig = kubeconfigOf(directory, 'karmada');
  const karmadaFlags = {
    kubeconfig,
    'feature-gates': plan.featureGates,
    'metrics-bind-address': 0,
    'health-probe-bind-address': 0,
  };
  return {
    servers: [
      etcd(plan),
      // No controller of the control plane would remove this plugin's finalizer from a claim.
      apiServer(plan, 'apiserver', ports.apiServer, ['StorageObjectInUseProtection']),
      ...members.map((member, index) => apiServer(plan, member, ports.member(index))),
    ],
    extensions: [
      component('aggregated-apiserver', programs.aggregatedApiServer, {
        ...servingFlags(plan, 'clusters', ports.aggregatedApiServer),
        kubeconfig,
        'authentication-kubeconfig': kubeconfig,
        'authorization-kubeconfig': kubeconfig,
      }),
      component('webhook', programs.webhook, {
        ...karmadaFlags,
        'bind-address': HOST,
        'secure-port': ports.webhook,
        'cert-dir': pkiFiles(directory).folder,
      }),
      kubelet(plan),
      ...estimators(plan),
    ],
    controllers: [
      kubeControllerManager(plan, 'kube-controller-manager', 'karmada', CONTROL_PLANE_CONTROLLERS),
      ...members.map((member) =>
        kubeControllerManager(plan, `${member}-controller-manager`, member, MEMBER_CONTROLLERS),
      ),
      component('scheduler', programs.scheduler, {
        ...karmadaFlags,
        'leader-elect': false,
        'enable-scheduler-estimator': plan.hasEstimators,
      }),
      component('controller-manager', programs.controllerManager, {
        ...karmadaFlags,
        'leader-elect': false,
        ...plan.controllerManagerFlags,
      }),
    ],
  };
}
