// What the kubelet knows of one member, and the form in which its parts ask for changes.
import type { Api, Conditioned, Stored } from '../api.ts';
import type { Lab } from '../lab.ts';
import { Mirror } from '../mirror.ts';

export interface Pod extends Stored {
  spec: {
    nodeName?: string;
    restartPolicy: string;
    containers: { name: string; image: string }[];
    volumes?: { persistentVolumeClaim?: { claimName: string } }[];
  };
  status: Conditioned['status'] & { phase: string };
}

export interface Claim extends Stored {
  spec: {
    accessModes: string[];
    resources: { requests: { storage: string } };
    storageClassName?: string;
    volumeMode: string;
    volumeName?: string;
  };
  status: { phase: string };
}

export interface Volume extends Stored {
  spec: { storageClassName?: string; persistentVolumeReclaimPolicy: string };
  status: { phase: string };
}

export interface Member {
  name: string;
  lab: Lab;
  api: Api;
  pods: Mirror<Pod>;
  claims: Mirror<Claim>;
  volumes: Mirror<Volume>;
}

export interface Write {
  /** The object that calls for this write. Each of its versions gets one write at most. */
  cause: Stored;
  method: 'POST' | 'PATCH' | 'DELETE';
  path: string;
  body?: unknown;
}

/** A part of the kubelet: it looks at a member, and says what to write next. */
export type Part = (member: Member) => Write[];

export function watchMember(lab: Lab, name: string): Member {
  const api = lab.api(name);
  return {
    name,
    lab,
    api,
    pods: new Mirror(api, '/api/v1/pods'),
    claims: new Mirror(api, '/api/v1/persistentvolumeclaims'),
    volumes: new Mirror(api, '/api/v1/persistentvolumes'),
  };
}
