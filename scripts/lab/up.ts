// Brings a lab up: real Karmada and push-mode members, as processes on loopback.
import path from 'node:path';
import type { Endpoint } from './api.ts';
import { boot } from './boot.ts';
import { stagesOf, type Flags } from './components.ts';
import { kubeconfigOf, writeCredentials, writeKubeconfig } from './credentials.ts';
import { LabError } from './errors.ts';
import { Lab } from './lab.ts';
import { hasOnlyLoopback, NEEDS_OWN_NETWORK } from './network.ts';
import { MAX_MEMBERS, portsFrom, reservePorts } from './ports.ts';
import { findPrograms, type Programs } from './programs.ts';
import { holdsLab, resetState } from './state.ts';

export interface LabOptions {
  members?: number;
  featureGates?: string;
  /** For karmada-controller-manager, without the leading dashes. */
  controllerManagerFlags?: Flags;
  podStartMs?: number;
  /** Runs karmada-scheduler-estimator for each member. */
  hasEstimators?: boolean;
  onProgress?: (what: string) => void;
}

export const DEFAULTS = { members: 3, featureGates: 'Failover=true', podStartMs: 1000 };

function memberNames(count: number): string[] {
  if (!Number.isInteger(count) || count < 1 || count > MAX_MEMBERS) {
    throw new LabError(`a lab has 1 to ${MAX_MEMBERS} members`);
  }
  return Array.from({ length: count }, (_, index) => `member${index + 1}`);
}

export function obstacleToEstimators({ estimator }: Programs): string | undefined {
  if (!estimator) return 'KARMADA_BIN has no program karmada-scheduler-estimator';
  return hasOnlyLoopback() ? undefined : NEEDS_OWN_NETWORK;
}

function writeKubeconfigs(lab: Lab): void {
  const contexts: Record<string, Endpoint> = {};
  for (const name of ['karmada', ...lab.members]) {
    const { endpoint } = lab.api(name);
    contexts[name] = endpoint;
    writeKubeconfig(kubeconfigOf(lab.directory, name), { [name]: endpoint });
  }
  writeKubeconfig(lab.kubeconfig, contexts);
}

/** If it fails, it leaves the logs and no process. */
export async function up(folder: string, options: LabOptions = {}): Promise<Lab> {
  const directory = path.resolve(folder);
  const {
    featureGates,
    podStartMs,
    members: count,
    hasEstimators = false,
  } = { ...DEFAULTS, ...options };
  const members = memberNames(count);
  const programs = findPrograms(process.env);
  const obstacle = hasEstimators && obstacleToEstimators(programs);
  if (obstacle) throw new LabError(obstacle);
  if (holdsLab(directory) && new Lab(directory).status().some(({ isRunning }) => isRunning)) {
    throw new LabError(`the lab in ${directory} is up; run \`npm run lab -- down\` first`);
  }

  const { first, release } = await reservePorts();
  let lab: Lab | undefined;
  try {
    const stages = stagesOf({
      directory,
      programs,
      members,
      featureGates,
      hasEstimators,
      ports: portsFrom(first),
      controllerManagerFlags: options.controllerManagerFlags ?? {},
    });
    const components = Object.values(stages).flat();
    resetState(directory, { firstPort: first, members, podStartMs, hasEstimators, components });
    writeCredentials(directory);
    lab = new Lab(directory);
    writeKubeconfigs(lab);
    await boot(lab, stages, programs.crdFiles, options.onProgress);
    return lab;
  } catch (error) {
    await lab?.down();
    throw error;
  } finally {
    release();
  }
}
