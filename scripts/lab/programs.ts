// Finds what a lab is made from: Karmada's programs and CRDs, and Kubernetes's programs.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { isProgram } from '../../src/kube/programs.ts';
import { findKubeProgram, findTestServers } from '../test-servers.ts';
import { LabError } from './errors.ts';

const KUBE_SERVERS = ['etcd', 'kube-apiserver', 'kube-controller-manager'];

export type Programs = ReturnType<typeof findPrograms>;

function folderIn(env: NodeJS.ProcessEnv, variable: string, contents: string): string {
  const folder = env[variable];
  if (!folder) throw new LabError(`set ${variable} to a folder with ${contents}; see docs/lab.md`);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new LabError(`${variable} is ${folder}, which is not a folder`);
  }
  return path.resolve(folder);
}

function optionalProgram(folder: string, name: string): string | undefined {
  return [`karmada-${name}`, name].map((base) => path.join(folder, base)).find(isProgram);
}

function karmadaProgram(folder: string, name: string): string {
  const file = optionalProgram(folder, name);
  if (!file) throw new LabError(`KARMADA_BIN (${folder}) has no program karmada-${name}`);
  return file;
}

function crdFiles(folder: string): string[] {
  // In a release the CRDs are in bases/, beside patches that are not objects.
  const bases = path.join(folder, 'bases');
  const cwd = existsSync(bases) ? bases : folder;
  const files = globSync('**/*.{yaml,yml}', { cwd, absolute: true });
  if (files.length === 0) throw new LabError(`KARMADA_CRDS (${folder}) has no YAML files`);
  return files;
}

function kubeServers(env: NodeJS.ProcessEnv): string[] {
  const names = KUBE_SERVERS.join(', ');
  if (env.KUBE_BIN) {
    const folder = folderIn(env, 'KUBE_BIN', names);
    const missing = KUBE_SERVERS.find((name) => !isProgram(path.join(folder, name)));
    if (missing) throw new LabError(`KUBE_BIN (${folder}) has no program ${missing}`);
  }
  const found = findTestServers(env, KUBE_SERVERS);
  if (found) return found.map((file) => path.resolve(file));
  throw new LabError(
    `cannot find all of ${names}: put them on PATH or in KUBE_BIN, or install micromamba, mamba or conda`,
  );
}

export function findPrograms(env: NodeJS.ProcessEnv) {
  if (process.platform !== 'linux') throw new LabError('the lab runs only on Linux');
  const bin = folderIn(env, 'KARMADA_BIN', "Karmada's programs");
  const karmada = {
    aggregatedApiServer: karmadaProgram(bin, 'aggregated-apiserver'),
    webhook: karmadaProgram(bin, 'webhook'),
    scheduler: karmadaProgram(bin, 'scheduler'),
    controllerManager: karmadaProgram(bin, 'controller-manager'),
    estimator: optionalProgram(bin, 'scheduler-estimator'),
    crdFiles: crdFiles(folderIn(env, 'KARMADA_CRDS', "Karmada's CRDs")),
  };
  // These come last, because looking for them may install them.
  const [etcd = '', apiServer = '', kubeControllerManager = ''] = kubeServers(env);
  return { ...karmada, etcd, apiServer, kubeControllerManager };
}

export function findKubectl(env: NodeJS.ProcessEnv): string {
  const kubectl = findKubeProgram(env, 'kubectl');
  if (!kubectl) throw new LabError('cannot find kubectl: put it on PATH or in KUBE_BIN');
  return kubectl;
}
