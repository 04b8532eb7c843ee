import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { globSync } from 'tinyglobby';

/** A CRD that accepts any fields. */
export function crd(
  apiVersion,
  kind,
  scope,
  { plural = `${kind.toLowerCase()}s`, shortNames } = {},
) {
  const [group, version] = apiVersion.split('/');
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural, shortNames },
      versions: [
        { name: version, served: true, storage: true, schema, subresources: { status: {} } },
      ],
    },
  };
}

const STAND_INS = [
  crd('work.karmada.io/v1alpha2', 'ResourceBinding', 'Namespaced'),
  crd('work.karmada.io/v1alpha2', 'ClusterResourceBinding', 'Cluster'),
  crd('work.karmada.io/v1alpha1', 'Work', 'Namespaced'),
  crd('autoscaling.karmada.io/v1alpha1', 'FederatedHPA', 'Namespaced'),
  crd('config.karmada.io/v1alpha1', 'ResourceInterpreterCustomization', 'Cluster'),
  crd('apps.karmada.io/v1alpha1', 'WorkloadRebalancer', 'Cluster'),
  crd('policy.karmada.io/v1alpha1', 'PropagationPolicy', 'Namespaced', {
    plural: 'propagationpolicies',
  }),
  // In Karmada this is an aggregated API, so it has no CRD of its own.
  crd('cluster.karmada.io/v1alpha1', 'Cluster', 'Cluster'),
];

/** Small stand-ins, each replaced by Karmada's own CRD if KARMADA_CRDS names a folder of those. */
export function karmadaCrds() {
  const folder = process.env.KARMADA_CRDS;
  const files = folder ? globSync('**/*.yaml', { cwd: folder, absolute: true }) : [];
  const real = files.map((file) => load(readFileSync(file, 'utf8')));
  return STAND_INS.map(
    (own) => real.find((each) => each.metadata.name === own.metadata.name) ?? own,
  );
}
