// What the screen needs of a tab. The tabs themselves are in ../tabs/.
import type { Line, Part } from '../../terminal/lines.ts';

export interface Row {
  key: string;
  /** What the filter searches. */
  text: string;
  /** Asked for only while the row is on the screen, so it may predict. */
  cells(): Part[];
  detail(width: number): Line[];
}

/** One column of a tab whose rows show a `T` each. */
export interface Column<T> {
  title: string;
  cell: (subject: T) => Part;
}

export const titlesOf = <T>(columns: Column<T>[]) => columns.map(({ title }) => title);
export const cellsOf = <T>(columns: Column<T>[], subject: T) =>
  columns.map(({ cell }) => cell(subject));

export type ActionName = 'rebalance' | 'evict' | 'release';

export type TabActions =
  | { on: 'clusters' }
  | {
      on: 'workloads';
      /** The cluster that an eviction of these rows most likely means. */
      suggestCluster(keys: string[]): string;
    };

export interface Tab {
  title: string;
  columns: string[];
  rows(): readonly Row[];
  /** Stands in for the rows: they are loading, or may not be read. */
  notice(): string | undefined;
  /** What the rows are, if they can be acted on. */
  actions?: TabActions;
}

export interface Dashboard {
  tabs: Tab[];
  /** Undefined for every namespace. */
  namespace: string | undefined;
  isReadOnly: boolean;
  /** Says that the data is out of date. */
  alarm(): string | undefined;
}
