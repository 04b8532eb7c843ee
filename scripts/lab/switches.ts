// What the kubelet is told about workloads. Each switch is a file, so it can be set at any time,
// even while a member is stopped or before the workload is there.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { LabError } from './errors.ts';

const WORKLOAD = /^[a-z0-9-]+\/[a-z0-9.-]+$/;

/** What is set, and in which member. A load is shared by all members. */
export type Switch = `broken-${string}` | `complete-${string}` | 'load';

/** A workload is named NAMESPACE/NAME, whatever its kind. */
export class Switches {
  private readonly folder: string;

  constructor(directory: string) {
    this.folder = path.join(directory, 'switches');
  }

  set(name: Switch, workload: string, value = ''): void {
    writeFileAtomic.sync(this.fileOf(name, workload), value, { fsync: false });
  }

  clear(name: Switch, workload: string): void {
    rmSync(this.fileOf(name, workload), { force: true });
  }

  isSet(name: Switch, workload: string): boolean {
    return existsSync(this.fileOf(name, workload));
  }

  read(name: Switch, workload: string): string | undefined {
    if (!this.isSet(name, workload)) return undefined;
    return readFileSync(this.fileOf(name, workload), 'utf8');
  }

  private fileOf(name: Switch, workload: string): string {
    if (!WORKLOAD.test(workload)) throw new LabError(`expected NAMESPACE/NAME, got "${workload}"`);
    return path.join(this.folder, `${name}_${workload.replace('/', '_')}`);
  }
}
