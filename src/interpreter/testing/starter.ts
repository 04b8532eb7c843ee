// The files that `rules init` writes: rules for a kind that is like a Deployment, and their cases.
import type { CustomizationTarget } from '../customization.ts';
import { OPERATIONS, type Operation } from '../rules.ts';

export interface Starter {
  target: CustomizationTarget;
  operations: Operation[];
  /** The customization, as YAML. */
  rules: string;
  cases: object[];
}

const SCRIPTS = `    retention:
      luaScript: |
        -- Copy the fields that a member's own controllers set, or each update will erase them.
        function Retain(desired, observed)
          return desired
        end
    replicaResource:
      luaScript: |
        local kube = require("kube")
        function GetReplicas(obj)
          return obj.spec.replicas or 1, kube.accuratePodRequirements(obj.spec.template)
        end
    componentResource:
      luaScript: |
        local kube = require("kube")
        function GetComponents(obj)
          local needs = kube.accuratePodRequirements(obj.spec.template)
          return { { name = "main", replicas = obj.spec.replicas or 1, replicaRequirements = needs } }
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(obj, replicas)
          obj.spec.replicas = replicas
          return obj
        end
    statusReflection:
      luaScript: |
        function ReflectStatus(obj)
          return { readyReplicas = obj.status and obj.status.readyReplicas or 0 }
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(obj, items)
          local ready = 0
          for _, item in ipairs(items or {}) do
            ready = ready + (item.status and item.status.readyReplicas or 0)
          end
          obj.status = obj.status or {}
          obj.status.readyReplicas = ready
          return obj
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(obj)
          local ready = obj.status and obj.status.readyReplicas or 0
          return ready >= (obj.spec.replicas or 1)
        end
    dependencyInterpretation:
      luaScript: |
        local kube = require("kube")
        function GetDependencies(obj)
          return kube.getPodDependencies(obj.spec.template, obj.metadata.namespace) or {}
        end
`;

export function customizationText(
  { apiVersion, kind }: CustomizationTarget,
  remarks: string[],
  scripts: string,
): string {
  const group = apiVersion.split('/').slice(0, -1);
  return `${remarks.map((remark) => `# ${remark}\n`).join('')}apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: ${JSON.stringify([kind.toLowerCase(), ...group].join('.'))}
spec:
  target:
    apiVersion: ${JSON.stringify(apiVersion)}
    kind: ${JSON.stringify(kind)}
  customizations:
${scripts}`;
}

export function starterRules(target: CustomizationTarget): string {
  const remarks = [
    'These rules assume spec.replicas, spec.template and status.readyReplicas.',
    'Change them to fit, and remove those that the kind does not need.',
  ];
  return customizationText(target, remarks, SCRIPTS);
}

export function starterFor(target: CustomizationTarget): Starter {
  return {
    target,
    operations: OPERATIONS,
    rules: starterRules(target),
    cases: starterCases(target),
  };
}

export function starterCases({ apiVersion, kind }: CustomizationTarget) {
  const object = (fields: object) => ({
    apiVersion,
    kind,
    metadata: { name: 'sample', namespace: 'default' },
    ...fields,
  });
  const container = {
    name: 'main',
    resources: { requests: { cpu: '100m' } },
    envFrom: [{ configMapRef: { name: 'settings' } }],
  };
  const withPods = object({
    spec: { replicas: 2, template: { spec: { containers: [container] } } },
  });
  const scaled = (replicas: number) => object({ spec: { replicas } });
  const running = (readyReplicas: number) =>
    object({ spec: { replicas: 2 }, status: { readyReplicas } });
  const needs = { resourceRequest: { cpu: '100m' } };
  const statusItems = ['member1', 'member2'].map((clusterName) => ({
    clusterName,
    status: { readyReplicas: 1 },
  }));
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'settings' };
  return [
    {
      name: 'keeps the desired spec',
      operation: 'Retain',
      desiredObj: scaled(2),
      observedObj: scaled(1),
      output: { retained: scaled(2) },
    },
    {
      name: 'counts replicas and their requests',
      operation: 'InterpretReplica',
      desiredObj: withPods,
      output: { replica: 2, requires: needs },
    },
    {
      name: 'has one component',
      operation: 'InterpretComponent',
      desiredObj: withPods,
      output: { components: [{ name: 'main', replicas: 2, replicaRequirements: needs }] },
    },
    {
      name: "takes a member's share",
      operation: 'ReviseReplica',
      desiredObj: scaled(2),
      inputReplicas: 1,
      output: { revised: scaled(1) },
    },
    {
      name: 'reports ready replicas',
      operation: 'InterpretStatus',
      observedObj: running(1),
      output: { status: { readyReplicas: 1 } },
    },
    {
      name: 'adds up the members',
      operation: 'AggregateStatus',
      desiredObj: scaled(2),
      statusItems,
      output: { aggregatedStatus: running(2) },
    },
    {
      name: 'is healthy when all are ready',
      operation: 'InterpretHealth',
      observedObj: running(2),
      output: { healthy: true },
    },
    {
      name: 'is unhealthy while one is not ready',
      operation: 'InterpretHealth',
      observedObj: running(1),
      output: { healthy: false },
    },
    {
      name: 'needs its ConfigMap',
      operation: 'InterpretDependency',
      desiredObj: withPods,
      output: { dependencies: [settings] },
    },
  ];
}
