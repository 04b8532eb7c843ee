// Provisions a volume for each claim of the default class, and deletes it when it is released.
// A volume holds nothing, so its name stands for its data.
import type { Manifest } from '../api.ts';
import type { Claim, Part, Volume, Write } from './member.ts';

const CLASS = 'lab';
const PROVISIONER = 'lab.kubectl-karmada.io';
const VOLUMES = '/api/v1/persistentvolumes';

export const STORAGE_CLASS: Manifest = {
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: CLASS, annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  provisioner: PROVISIONER,
};

function needsVolume({ metadata, spec }: Claim): boolean {
  return spec.storageClassName === CLASS && !spec.volumeName && !metadata.deletionTimestamp;
}

function provision(claim: Claim): Write {
  const { namespace, name, uid } = claim.metadata;
  const body = {
    metadata: {
      name: `pvc-${uid}`,
      annotations: { 'pv.kubernetes.io/provisioned-by': PROVISIONER },
    },
    spec: {
      claimRef: { namespace, name, uid },
      storageClassName: CLASS,
      accessModes: claim.spec.accessModes,
      volumeMode: claim.spec.volumeMode,
      capacity: claim.spec.resources.requests,
      persistentVolumeReclaimPolicy: 'Delete',
      csi: { driver: PROVISIONER, volumeHandle: uid },
    },
  };
  return { cause: claim, method: 'POST', path: VOLUMES, body };
}

function needsDeleting({ metadata, spec, status }: Volume): boolean {
  if (spec.storageClassName !== CLASS || metadata.deletionTimestamp) return false;
  return status.phase === 'Released' && spec.persistentVolumeReclaimPolicy === 'Delete';
}

function remove(volume: Volume): Write {
  return { cause: volume, method: 'DELETE', path: `${VOLUMES}/${volume.metadata.name}` };
}

export const provideVolumes: Part = ({ claims, volumes }) => [
  ...claims.all().filter(needsVolume).map(provision),
  ...volumes.all().filter(needsDeleting).map(remove),
];
