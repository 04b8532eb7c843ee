// Finds the objects that a pod template refers to, such as ConfigMaps and Secrets.
import { valuesAt, type Json } from '../../base/json.ts';

const inContainers = (...paths: string[]) =>
  ['initContainers', 'containers', 'ephemeralContainers'].flatMap((containers) =>
    paths.map((path) => `${containers}.${path}`),
  );

const DRIVERS_WITH_SECRETS = 'cephfs cinder flexVolume iscsi rbd scaleIO storageos'.split(' ');

/** Where a pod names objects of each kind. A path runs through every item of a list. */
const REFERENCES: Record<string, string[]> = {
  ConfigMap: [
    ...inContainers('envFrom.configMapRef.name', 'env.valueFrom.configMapKeyRef.name'),
    'volumes.configMap.name',
    'volumes.projected.sources.configMap.name',
  ],
  Secret: [
    'imagePullSecrets.name',
    ...inContainers('envFrom.secretRef.name', 'env.valueFrom.secretKeyRef.name'),
    'volumes.secret.secretName',
    'volumes.projected.sources.secret.name',
    'volumes.azureFile.secretName',
    'volumes.csi.nodePublishSecretRef.name',
    ...DRIVERS_WITH_SECRETS.map((driver) => `volumes.${driver}.secretRef.name`),
  ],
  ServiceAccount: ['serviceAccountName'],
  PersistentVolumeClaim: ['volumes.persistentVolumeClaim.claimName'],
};

/** The objects that a pod needs beside it; undefined when there are none. */
export function podDependencies(spec: Json, namespace: string): Json | undefined {
  const dependencies = Object.entries(REFERENCES).flatMap(([kind, paths]) => {
    const names = new Set(paths.flatMap((path) => valuesAt(spec, path)));
    // Every namespace has its own.
    if (kind === 'ServiceAccount') names.delete('default');
    const type = { apiVersion: 'v1', kind, ...(namespace !== '' && { namespace }) };
    return Array.from(names, (name) => ({ ...type, name }));
  });
  return dependencies.length > 0 ? dependencies : undefined;
}
