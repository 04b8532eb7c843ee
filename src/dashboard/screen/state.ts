// What the keys do, as a pure function.
import { toggled } from '../../base/collections.ts';
import type { Keystroke } from '../../terminal/ink/keys.ts';
import { clamp, moveOnPage, stopIndex, type Extent, type OpenPage } from './pages.ts';
import { ENTER, type ActionName, type Dashboard, type Page, type Row, type Tab } from './tab.ts';

export interface ScreenState {
  tab: number;
  /** By key, so that it stays on its row when rows are reordered. */
  cursor?: string;
  marked: ReadonlySet<string>;
  filter: string;
  /** Set while the workloads are those of one cluster, with the view that led here. */
  cluster?: { name: string; from: ScreenState };
  /** The last one is shown. */
  pages: OpenPage[];
  showsKeys?: boolean;
  /** `request` is fixed when an action is asked for, whatever arrives while its cluster is typed. */
  prompt?: { of: 'filter' | 'namespace' | 'cluster'; text: string; request?: ActRequest };
}

interface ActRequest {
  kind: 'act';
  action: ActionName;
  keys: string[];
  cluster?: string;
}

export type ScreenRequest =
  | { kind: 'quit' | 'interrupt' }
  | { kind: 'namespace'; namespace: string | undefined }
  | ActRequest;

export interface Reaction {
  state: ScreenState;
  request?: ScreenRequest;
}

export const FIRST_STATE: ScreenState = { tab: 0, marked: new Set(), filter: '', pages: [] };

const ACTION_KEYS: Record<string, ActionName> = {
  r: 'rebalance',
  e: 'evict',
  u: 'release',
  b: 'restore',
};

export function shownRows(tab: Tab | undefined, { filter, cluster }: ScreenState): readonly Row[] {
  const wanted = filter.toLowerCase();
  const all = tab?.rows() ?? [];
  const rows = cluster ? all.filter(({ clusters }) => clusters?.includes(cluster.name)) : all;
  return wanted === '' ? rows : rows.filter(({ text }) => text.toLowerCase().includes(wanted));
}

export function positionIn(rows: readonly Row[], { cursor }: ScreenState): number {
  return Math.max(
    rows.findIndex(({ key }) => key === cursor),
    0,
  );
}

function stepOf({ input, key }: Keystroke, height: number): number {
  if (key.upArrow || input === 'k') return -1;
  if (key.downArrow || input === 'j') return 1;
  if (key.pageUp || key.pageDown) return key.pageUp ? -height : height;
  if (key.home || input === 'g') return -Infinity;
  return key.end || input === 'G' ? Infinity : 0;
}

function editPrompt(
  state: ScreenState,
  prompt: NonNullable<ScreenState['prompt']>,
  { input, key }: Keystroke,
): Reaction {
  const closed = { ...state, prompt: undefined };
  const answer = prompt.text.trim();
  if (key.escape) return { state: prompt.of === 'filter' ? { ...closed, filter: '' } : closed };
  if (key.return && prompt.of === 'namespace') {
    return {
      state: { ...FIRST_STATE, tab: state.tab },
      request: { kind: 'namespace', namespace: answer || undefined },
    };
  }
  if (key.return && prompt.request && answer) {
    return { state: closed, request: { ...prompt.request, cluster: answer } };
  }
  if (key.return) return { state: closed };

  let text = prompt.text;
  if (key.backspace || key.delete) text = text.slice(0, -1);
  else if (key.ctrl) text = input === 'u' ? '' : text;
  else if (!key.tab) text += input;
  return {
    state: {
      ...state,
      prompt: { ...prompt, text },
      filter: prompt.of === 'filter' ? text : state.filter,
    },
  };
}

function act(state: ScreenState, action: ActionName, tab: Tab, row: Row | undefined): Reaction {
  const marked = tab.rows().filter(({ key }) => state.marked.has(key));
  const takesMarked = state.marked.size > 0 && state.pages.length === 0;
  const keys = (takesMarked ? marked : [row].filter((each) => each !== undefined)).map(
    ({ key }) => key,
  );
  if (keys.length === 0) return { state };
  const request = { kind: 'act', action, keys } as const;
  const needsCluster = action === 'evict' || action === 'restore';
  if (!needsCluster || tab.actions?.on !== 'workloads') return { state, request };
  const text = state.cluster?.name ?? tab.actions.suggestCluster(action, keys);
  return { state: { ...state, prompt: { of: 'cluster', text, request } } };
}

const nameOf = ({ input, key }: Keystroke) => (key.return ? ENTER : input);

function withPage(state: ScreenState, page: Page): ScreenState {
  return { ...state, pages: [...state.pages, { page, scroll: 0 }] };
}

function navigatePage(
  state: ScreenState,
  open: OpenPage,
  stroke: Keystroke,
  extent: Extent,
): ScreenState {
  const below = state.pages.slice(0, -1);
  if (stroke.key.escape) return { ...state, pages: below };
  const [stop] = extent.stops[stopIndex(open, extent.stops)] ?? [];
  const next = open.page.open?.(nameOf(stroke), stop);
  if (next) return withPage({ ...state, pages: [...below, { ...open, stop }] }, next);
  return { ...state, pages: [...below, moveOnPage(open, stepOf(stroke, extent.height), extent)] };
}

function back(state: ScreenState): ScreenState {
  if (state.filter) return { ...state, filter: '' };
  return state.marked.size === 0 && state.cluster
    ? state.cluster.from
    : { ...state, marked: new Set() };
}

function navigateList(
  state: ScreenState,
  stroke: Keystroke,
  tab: Tab | undefined,
  { height }: Extent,
): ScreenState {
  const { input, key } = stroke;
  const rows = shownRows(tab, state);
  const position = positionIn(rows, state);
  const keyAt = (offset: number) => rows[clamp(position + offset, rows.length - 1)]?.key;
  const cursor = keyAt(0);
  if (key.escape) return back(state);
  if (input === '/') return { ...state, prompt: { of: 'filter', text: state.filter } };
  if (cursor === undefined) return state;
  if (key.return && tab?.actions?.on === 'clusters') {
    return { ...FIRST_STATE, cluster: { name: cursor, from: { ...state, cursor } } };
  }
  const page = rows[position]?.open(nameOf(stroke));
  if (page) return withPage({ ...state, cursor }, page);
  if (input !== ' ') return { ...state, cursor: keyAt(stepOf(stroke, height)) };
  return { ...state, marked: toggled(state.marked, cursor), cursor: keyAt(1) };
}

function chosenTab(
  { tab }: ScreenState,
  { input, key }: Keystroke,
  count: number,
): number | undefined {
  if (key.tab) return (tab + (key.shift ? count - 1 : 1)) % count;
  return /^[1-9]$/.test(input) && Number(input) <= count ? Number(input) - 1 : undefined;
}

export function react(
  state: ScreenState,
  stroke: Keystroke,
  dashboard: Dashboard,
  extent: Extent,
): Reaction {
  const { input, key } = stroke;
  if ((key.ctrl && input === 'c') || input === '\x03') {
    return { state, request: { kind: 'interrupt' } };
  }
  if (state.prompt) return editPrompt(state, state.prompt, stroke);
  if (key.ctrl) return { state };
  if (input === 'q') return { state, request: { kind: 'quit' } };
  if (input === '?') return { state: { ...state, showsKeys: !state.showsKeys } };
  if (input === 'n') return { state: { ...state, prompt: { of: 'namespace', text: '' } } };
  const next = chosenTab(state, stroke, dashboard.tabs.length);
  if (next !== undefined) return { state: { ...FIRST_STATE, tab: next } };
  if (state.showsKeys) return { state: { ...state, showsKeys: !key.escape } };

  const tab = dashboard.tabs[state.tab];
  const action = ACTION_KEYS[input];
  if (action && tab?.actions && !dashboard.isReadOnly) {
    const rows = shownRows(tab, state);
    // If the chosen row has gone, an action must not fall on another.
    const row =
      state.cursor === undefined ? rows[0] : rows.find((each) => each.key === state.cursor);
    return act(state, action, tab, row);
  }
  const open = state.pages.at(-1);
  return {
    state: open
      ? navigatePage(state, open, stroke, extent)
      : navigateList(state, stroke, tab, extent),
  };
}
