import type { Line, Part } from '../../terminal/lines.ts';

export interface Row {
  key: string;
  /** What the filter searches. */
  text: string;
  /** Asked for only while the row is on the screen, so it may predict. */
  cells(): Part[];
  detail(width: number): Line[];
}

export type ActionName = 'rebalance' | 'evict' | 'release';

export interface Tab {
  title: string;
  columns: string[];
  rows(): readonly Row[];
  /** Stands in for the rows: they are loading, or may not be read. */
  notice(): string | undefined;
  hasActions: boolean;
  /** The cluster that an eviction of these rows most likely means. Absent if the rows are clusters. */
  suggestCluster?(keys: string[]): string;
}

export interface Dashboard {
  tabs: Tab[];
  /** Undefined for every namespace. */
  namespace: string | undefined;
  isReadOnly: boolean;
  /** Says that the data is out of date. */
  alarm(): string | undefined;
}
