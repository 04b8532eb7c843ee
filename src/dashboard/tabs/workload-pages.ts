// A workload's pages: its status and its why, and for one cluster its pods, a log and its manifest.
import { Failure } from '../../base/errors.ts';
import type { WorkloadStatus } from '../../diagnosis/diagnose.ts';
import { describeWorkload, type Workload } from '../../karmada/api/binding.ts';
import { asInMember } from '../../karmada/api/work.ts';
import { idOf } from '../../propagation/object-map.ts';
import { prune } from '../../propagation/prune.ts';
import { readEventsOf } from '../../status/events.ts';
import { readLog, readPods } from '../../status/pods.ts';
import { line, toned, type Line } from '../../terminal/lines.ts';
import { asYaml, showingFor, shown } from '../../views/plan/manifests.ts';
import { podLines, statusTree } from '../../views/status/tree.ts';
import { whyPage } from '../../views/why-page.ts';
import type { Diagnoses } from '../diagnoses.ts';
import { memoized, type Placements } from '../placements.ts';
import { polled } from '../polled.ts';
import { ENTER, pageOf, type Page } from '../screen/tab.ts';

const GONE = [line('It is gone.')];
const LOADING = [line('Loading…')];

export class WorkloadPages {
  private readonly workload: Workload;
  private readonly diagnoses: Diagnoses;
  private readonly placements: Placements;

  constructor(workload: Workload, diagnoses: Diagnoses, placements: Placements) {
    this.workload = workload;
    this.diagnoses = diagnoses;
    this.placements = placements;
  }

  status(): Page {
    const { fleet } = this.diagnoses;
    const events = polled(fleet.clock, () => readEventsOf(fleet, this.workload));
    return {
      hints: 'p pods  l log  m manifest  w why',
      content: () => {
        const [status, read] = [this.current(), events()];
        if (!status) return { lines: GONE };
        const { lines, rows } = statusTree(
          status,
          { events: read instanceof Failure ? undefined : read },
          fleet.serverTime(),
        );
        return { lines, stops: rows };
      },
      open: (key, cluster) => {
        if (key === 'w') return this.why();
        if (cluster === undefined) return undefined;
        if (key === 'p' || key === ENTER) return this.pods(cluster);
        if (key === 'l') return this.log(cluster);
        return key === 'm' ? this.manifest(cluster) : undefined;
      },
    };
  }

  why(): Page {
    const lines = () => {
      const [status, fleetStatus] = [this.current(), this.diagnoses.fleetStatus];
      if (!status || !fleetStatus) return GONE;
      const { binding } = status.facts;
      return whyPage(status, fleetStatus.context, binding && this.placements.observe(binding));
    };
    return pageOf(memoized(() => [this.current(), this.placements.clusterState()], lines));
  }

  private current(): WorkloadStatus | undefined {
    return this.diagnoses.get(idOf(this.workload));
  }

  private copyIn(cluster: string): Workload {
    const copy = this.current()?.clusters.find(({ name }) => name === cluster);
    return asInMember(this.workload, copy?.work?.manifest);
  }

  private title(what: string, cluster: string): Line {
    return line(toned('strong', `${what} of ${describeWorkload(this.workload)} in ${cluster}`));
  }

  private pods(cluster: string): Page {
    const { fleet, signal } = this.diagnoses;
    const pods = polled(fleet.clock, () => readPods(fleet, this.copyIn(cluster), cluster, signal));
    return {
      hints: 'Enter log',
      content: () => {
        const read = pods();
        const names = Array.isArray(read) ? read.map(({ name }) => name) : [];
        const lines = [this.title('Pods', cluster), ...(read ? podLines(read) : LOADING)];
        // A row is cut at the screen's edge, so the reasons follow in full.
        const reasons = new Set(
          Array.isArray(read) ? read.flatMap(({ reason }) => reason ?? []) : [],
        );
        lines.push([], ...Array.from(reasons, (reason) => line(reason)));
        return { lines, stops: new Map(names.map((name, index) => [name, index + 1])) };
      },
      open: (key, pod) =>
        pod !== undefined && (key === 'l' || key === ENTER) ? this.log(cluster, pod) : undefined,
    };
  }

  /** Without a name, that of the pod which is worst off. */
  private log(cluster: string, name?: string): Page {
    const { fleet, signal } = this.diagnoses;
    const { namespace } = this.copyIn(cluster);
    const log = polled(fleet.clock, async () => {
      const pods = await readPods(fleet, this.copyIn(cluster), cluster, signal);
      if (pods instanceof Failure) return pods;
      const pod = pods.find((each) => name === undefined || each.name === name);
      if (!pod) return new Failure(name === undefined ? 'it has no pods there' : `${name} is gone`);
      return { pod, text: await readLog(fleet, { namespace, cluster }, pod, signal) };
    });
    const lines = (): Line[] => {
      const read = log();
      if (!read || read instanceof Failure) {
        return [this.title('Log', cluster), ...(read ? [line(read.message)] : LOADING)];
      }
      const { pod, text } = read;
      const rows =
        text instanceof Failure ? [text.message] : (text.trimEnd() || 'It is empty.').split('\n');
      return [
        line(toned('strong', `Log of ${pod.name}, container ${pod.container}, in ${cluster}`)),
        ...rows.map((row) => line(row)),
      ];
    };
    return { ...pageOf(memoized(() => [log()], lines)), hints: 'G end' };
  }

  private manifest(cluster: string): Page {
    const lines = () => {
      const { work, rendering } =
        this.current()?.clusters.find(({ name }) => name === cluster) ?? {};
      const manifest = work?.manifest ? prune(work.manifest) : rendering?.manifest;
      if (!manifest) {
        return [this.title('Manifest', cluster), line('It has no Work there that can be read.')];
      }
      const showing = showingFor(this.workload, { showsSecrets: false });
      const rows = asYaml(shown(manifest, showing)).trimEnd().split('\n');
      return [
        this.title(work?.manifest ? 'Manifest' : 'Expected manifest', cluster),
        ...rows.map((row) => line(row)),
      ];
    };
    return pageOf(memoized(() => [this.current()], lines));
  }
}
