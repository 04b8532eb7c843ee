// A lab's state folder, through which later commands and the kubelet find the lab.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { LabError } from './errors.ts';

const SETTINGS = 'lab.json';
const FOLDERS = ['cache', 'etcd', 'kubeconfigs', 'log', 'pid', 'pki', 'switches'];

export interface Component {
  name: string;
  program: string;
  args: string[];
  /** Set for a program that has no flag for its address. */
  listensEverywhere?: boolean;
}

export interface Settings {
  firstPort: number;
  members: string[];
  podStartMs: number;
  hasEstimators: boolean;
  /** In the order in which they start. */
  components: Component[];
}

export function holdsLab(directory: string): boolean {
  return existsSync(path.join(directory, SETTINGS));
}

export function readSettings(directory: string): Settings {
  if (!holdsLab(directory)) {
    throw new LabError(`there is no lab in ${directory}; start one with \`npm run lab -- up\``);
  }
  return JSON.parse(readFileSync(path.join(directory, SETTINGS), 'utf8')) as Settings;
}

function isVacant(directory: string): boolean {
  if (!existsSync(directory)) return true;
  return statSync(directory).isDirectory() && readdirSync(directory).length === 0;
}

/** Replaces an earlier lab's state, and deletes nothing else. */
export function resetState(directory: string, settings: Settings): void {
  if (!isVacant(directory) && !holdsLab(directory)) {
    throw new LabError(`${directory} is neither empty nor a lab's state folder`);
  }
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  writeFileSync(path.join(directory, SETTINGS), JSON.stringify(settings, null, 2));
  for (const name of FOLDERS) {
    const folder = path.join(directory, name);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { mode: 0o700 });
  }
}
