// What the members hold in one namespace, in a form that can be compared with a plan.
import { collectionOf } from '../../../scripts/lab/api.ts';

const MANAGED = 'karmada.io/managed';
const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
const POD = { apiVersion: 'v1', kind: 'Pod' };

/** The labels and annotations that Karmada, kubectl and the member keep for themselves. */
const BOOKKEEPING = /(^|\.)(karmada|kubernetes)\.io\//;

/** What a member chooses itself, in the spec of these kinds. */
const ASSIGNED = {
  Service: ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'],
  PersistentVolumeClaim: ['volumeName'],
};

const without = (object = {}, isDropped) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !isDropped(key)));

const ownKeys = (map) => without(map, (key) => BOOKKEEPING.test(key));

export function comparable(manifest) {
  const { kind, metadata, spec } = manifest;
  return {
    ...without(manifest, (key) => key === 'status' || key === 'apiVersion'),
    metadata: { labels: ownKeys(metadata.labels), annotations: ownKeys(metadata.annotations) },
    spec: without(spec, (key) => ASSIGNED[kind]?.includes(key)),
  };
}

export const keyOf = (cluster, kind, name) => `${cluster} ${kind}/${name}`;

export const isManaged = ({ metadata }) => metadata.labels?.[MANAGED] === 'true';

async function listEverywhere(lab, namespace, { apiVersion, kind }) {
  const path = collectionOf({ apiVersion, kind, metadata: { namespace } });
  const lists = lab.members.map(async (cluster) => {
    const items = await lab.api(cluster).list(path);
    return items.map((item) => ({ cluster, object: { ...item, kind } }));
  });
  return (await Promise.all(lists)).flat();
}

export async function readHoldings(lab, namespace, types) {
  const [pods, claims, ...others] = await Promise.all(
    [POD, CLAIM, ...types].map((type) => listEverywhere(lab, namespace, type)),
  );
  const entries = others
    .flat()
    .map(({ cluster, object }) => [keyOf(cluster, object.kind, object.metadata.name), object]);
  const podsOf = (member, app) =>
    pods
      .filter(({ cluster, object }) => cluster === member && object.metadata.labels.app === app)
      .map(({ object }) => object.metadata.uid);
  return { objects: new Map(entries), claims, podsOf };
}
