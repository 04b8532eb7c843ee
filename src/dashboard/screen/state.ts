// What the keys do, as a pure function.
import { toggled } from '../../base/collections.ts';
import type { Keystroke } from '../../terminal/ink/keys.ts';
import type { ActionName, Dashboard, Row, Tab } from './tab.ts';

export interface ScreenState {
  tab: number;
  /** By key, so that it stays on its row when rows are reordered. */
  cursor?: string;
  marked: ReadonlySet<string>;
  filter: string;
  page?: { of: 'keys' | 'row'; scroll: number };
  /** `keys` are fixed when an eviction is asked for, whatever arrives while it is typed. */
  prompt?: { of: 'filter' | 'namespace' | 'cluster'; text: string; keys?: string[] };
}

export type ScreenRequest =
  | { kind: 'quit' | 'interrupt' }
  | { kind: 'namespace'; namespace: string | undefined }
  | { kind: 'act'; action: ActionName; keys: string[]; cluster?: string };

export interface Reaction {
  state: ScreenState;
  request?: ScreenRequest;
}

/** The rows that fit, and the lines of the open page. */
export interface Extent {
  height: number;
  pageLength: number;
}

export const FIRST_STATE: ScreenState = { tab: 0, marked: new Set(), filter: '' };

const ACTION_KEYS: Record<string, ActionName> = { r: 'rebalance', e: 'evict', u: 'release' };

export function shownRows(tab: Tab | undefined, { filter }: ScreenState): readonly Row[] {
  const wanted = filter.toLowerCase();
  const rows = tab?.rows() ?? [];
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

const clamp = (value: number, most: number) => Math.max(Math.min(value, most), 0);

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
  if (key.return && prompt.keys && answer) {
    return {
      state: closed,
      request: { kind: 'act', action: 'evict', keys: prompt.keys, cluster: answer },
    };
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
  const chosen =
    state.marked.size > 0 && !state.page ? marked : [row].filter((each) => each !== undefined);
  const keys = chosen.map(({ key }) => key);
  if (keys.length === 0) return { state };
  if (action !== 'evict' || tab.actions?.on !== 'workloads') {
    return { state, request: { kind: 'act', action, keys } };
  }
  return {
    state: { ...state, prompt: { of: 'cluster', text: tab.actions.suggestCluster(keys), keys } },
  };
}

function navigate(
  state: ScreenState,
  stroke: Keystroke,
  rows: readonly Row[],
  { height, pageLength }: Extent,
): ScreenState {
  const { input, key } = stroke;
  const { page, marked } = state;
  const step = stepOf(stroke, height);
  if (page) {
    return {
      ...state,
      page: key.escape
        ? undefined
        : { ...page, scroll: clamp(page.scroll + step, pageLength - height) },
    };
  }

  const position = positionIn(rows, state);
  const keyAt = (offset: number) => rows[clamp(position + offset, rows.length - 1)]?.key;
  const cursor = keyAt(0);
  if (key.escape) return state.filter ? { ...state, filter: '' } : { ...state, marked: new Set() };
  if (input === '/') return { ...state, prompt: { of: 'filter', text: state.filter } };
  if (cursor === undefined) return state;
  if (key.return) return { ...state, cursor, page: { of: 'row', scroll: 0 } };
  if (input !== ' ') return { ...state, cursor: keyAt(step) };
  return { ...state, marked: toggled(marked, cursor), cursor: keyAt(1) };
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
  if (input === '?') return { state: { ...state, page: { of: 'keys', scroll: 0 } } };
  if (input === 'n') return { state: { ...state, prompt: { of: 'namespace', text: '' } } };
  const { length } = dashboard.tabs;
  if (key.tab) {
    return {
      state: { ...FIRST_STATE, tab: (state.tab + (key.shift ? length - 1 : 1)) % length },
    };
  }

  const tab = dashboard.tabs[state.tab];
  const rows = shownRows(tab, state);
  const action = ACTION_KEYS[input];
  if (!action || !tab?.actions || dashboard.isReadOnly || state.page?.of === 'keys') {
    return { state: navigate(state, stroke, rows, extent) };
  }
  // If the chosen row has gone, an action must not fall on another.
  return act(
    state,
    action,
    tab,
    state.cursor === undefined ? rows[0] : rows.find((row) => row.key === state.cursor),
  );
}
