// Starts a lab's components in order, and creates the objects that each one needs.
import { collectionOf, hasCondition, type Api, type Conditioned, type Stored } from './api.ts';
import type { Stages } from './components.ts';
import { LabError, messageOf } from './errors.ts';
import { METRICS } from './kubelet/metrics.ts';
import { STORAGE_CLASS } from './kubelet/volumes.ts';
import type { Lab } from './lab.ts';
import * as manifests from './manifests.ts';
import { portsFrom, reach } from './ports.ts';
import type { Component } from './state.ts';

async function install(lab: Lab, crdFiles: string[]): Promise<void> {
  const ports = portsFrom(lab.settings.firstPort);
  const { ca } = lab.api().endpoint;
  const crds = crdFiles
    .flatMap(manifests.readManifests)
    .filter(({ kind }) => kind === 'CustomResourceDefinition');
  if (!crds.some(({ metadata }) => metadata.name === 'resourcebindings.work.karmada.io')) {
    throw new LabError('KARMADA_CRDS lacks the CRD resourcebindings.work.karmada.io');
  }
  const clusterApi = 'cluster.karmada.io/v1alpha1';
  const objects = [
    ...crds,
    manifests.namespace('karmada-system'),
    manifests.namespace(manifests.SECRETS_NAMESPACE),
    ...manifests.apiService('cluster-api', clusterApi, ports.aggregatedApiServer, ca),
    ...manifests.webhookConfigurations(ports.webhook, ca),
  ];
  await lab.api().create(...objects);
  for (const [index, member] of lab.members.entries()) {
    const metrics = manifests.apiService('metrics', METRICS, ports.metrics(index), ca);
    await lab.api(member).create(manifests.node(member), STORAGE_CLASS, ...metrics);
    if (lab.settings.hasEstimators) {
      await lab.api().create(manifests.estimatorService(member, ports.estimator(index)));
    }
  }
}

/** Only the webhook gives a policy its permanent ID. */
async function webhookAnswers(api: Api): Promise<boolean> {
  const policy = {
    apiVersion: 'policy.karmada.io/v1alpha1',
    kind: 'ClusterPropagationPolicy',
    metadata: { name: 'probe' },
    spec: { resourceSelectors: [{ apiVersion: 'v1', kind: 'ConfigMap' }] },
  };
  const made = await api.request<Stored>('POST', `${collectionOf(policy)}?dryRun=All`, policy);
  return made.metadata.labels !== undefined;
}

export async function boot(
  lab: Lab,
  stages: Stages,
  crdFiles: string[],
  onProgress?: (what: string) => void,
): Promise<void> {
  const started: string[] = [];
  const launch = (components: Component[]) => {
    for (const { name } of components) {
      lab.launch(name);
      started.push(name);
    }
  };
  const waitFor = async (what: string, check: () => Promise<unknown>) => {
    await lab.waitFor(what, started, check);
    onProgress?.(what);
  };
  const karmada = lab.api();
  const members = lab.members.map((member) => lab.api(member));
  const getFromAll = (apis: Api[], url: string) => Promise.all(apis.map((api) => api.get(url)));

  launch(stages.servers);
  await waitFor('the API servers', () => getFromAll([karmada, ...members], '/readyz'));
  await install(lab, crdFiles).catch((error: unknown) => {
    throw new LabError(`cannot install Karmada's APIs: ${messageOf(error)}`);
  });

  launch(stages.extensions);
  await waitFor('the Cluster API', () => karmada.get(manifests.CLUSTERS));
  await waitFor('the webhook', () => webhookAnswers(karmada));
  await waitFor('the kubelet', () => getFromAll(members, `/apis/${METRICS}`));
  if (lab.settings.hasEstimators) {
    const { estimator } = portsFrom(lab.settings.firstPort);
    await waitFor('the estimators', () =>
      Promise.all(members.map((_, index) => reach(estimator(index)))),
    );
  }
  for (const member of lab.members) {
    await karmada.create(...manifests.cluster(member, lab.api(member).endpoint));
  }

  launch(stages.controllers);
  await waitFor('the members', async () => {
    const clusters = await karmada.list<Conditioned>(manifests.CLUSTERS);
    return clusters.every((cluster) => hasCondition(cluster, 'Ready'));
  });
}
