// What the screen needs of a tab. The tabs themselves are in ../tabs/.
import type { Line, Part } from '../../terminal/lines.ts';

/** The name of the Enter key, among the keys that open pages. */
export const ENTER = 'Enter';

export interface PageContent {
  lines: Line[];
  /** The lines on which the cursor can rest: the index of each, by a key that outlasts a redraw. */
  stops?: ReadonlyMap<string, number>;
}

export interface Page {
  /** Asked for at every frame, so that the page is live. */
  content(width: number): PageContent;
  /** The page that a key opens from here, if it opens one. */
  open?(key: string, stop: string | undefined): Page | undefined;
  /** Those keys, for the footer. */
  hints?: string;
}

export const pageOf = (lines: (width: number) => Line[]): Page => ({
  content: (width) => ({ lines: lines(width) }),
});

export interface Row {
  key: string;
  /** What the filter searches. */
  text: string;
  /** The clusters that it is on. */
  clusters?: readonly string[];
  /** Asked for only while the row is on the screen, so it may predict. */
  cells(width: number): Part[];
  open(key: string): Page | undefined;
}

/** One column of a tab whose rows show a `T` each. */
export interface Column<T> {
  title: string;
  cell: (subject: T, width: number) => Part;
  /** On a narrower screen it is left out. */
  minWidth?: number;
}

const fitting = <T>(columns: Column<T>[], width: number) =>
  columns.filter(({ minWidth = 0 }) => width >= minWidth);

export const titlesOf =
  <T>(columns: Column<T>[]) =>
  (width: number) =>
    fitting(columns, width).map(({ title }) => title);

export const cellsOf =
  <T>(columns: Column<T>[], subject: T) =>
  (width: number) =>
    fitting(columns, width).map(({ cell }) => cell(subject, width));

/** For a row that has one page. */
export const onEnter = (page: Page) => (key: string) => (key === ENTER ? page : undefined);

export type ActionName = 'rebalance' | 'evict' | 'release' | 'restore';

export type TabActions =
  | { on: 'clusters' }
  | {
      on: 'workloads';
      /** The cluster that an eviction of these rows, or their return, most likely means. */
      suggestCluster(action: ActionName, keys: string[]): string;
    };

export interface Tab {
  title: string;
  columns(width: number): string[];
  rows(): readonly Row[];
  /** Stands in for the rows: they are loading, or may not be read. */
  notice(): string | undefined;
  /** Explains the marks of the rows that are on the screen. */
  legend?(rows: readonly Row[]): Line;
  /** The keys that open its rows' pages, for the footer. */
  hints: string;
  /** What the rows are, if they can be acted on. */
  actions?: TabActions;
}

export interface Dashboard {
  /** The workloads come first. */
  tabs: Tab[];
  /** Undefined for every namespace. */
  namespace: string | undefined;
  isReadOnly: boolean;
  /** Names the clusters that are down. */
  banner(): string | undefined;
  /** Says that the data is out of date. */
  alarm(): string | undefined;
  /** Says what the user may not see. */
  remark(): string | undefined;
}
