// Lays out one frame of the dashboard as lines.
import { truncateLine, wrapLine } from '../../terminal/fit.ts';
import { line, table, textOf, toned, type Line } from '../../terminal/lines.ts';
import { positionIn, shownRows, type Extent, type ScreenState } from './state.ts';
import type { Dashboard, Tab } from './tab.ts';

export interface Size {
  columns: number;
  rows: number;
}

// The tabs, the column titles, the alarm, the footer, and a spare row so that nothing scrolls.
const RESERVED_ROWS = 5;

const KEYS = [
  ['↑ ↓ j k', 'Move; also PgUp, PgDn, g and G'],
  ['Enter', 'Open the row'],
  ['Esc', 'Go back, clear the filter, or clear the marks'],
  ['Tab', 'Next view; with Shift, the previous'],
  ['/', 'Filter'],
  ['n', 'Switch the namespace'],
  ['Space', 'Mark the row'],
  ['?', 'These keys'],
  ['q', 'Quit'],
];

const ACTION_KEYS = [
  ['r', 'Rebalance the marked rows, or this one'],
  ['e', 'Evict them; on a cluster, drain it'],
  ['u', 'Release their quarantines'],
];

const PROMPTS = {
  filter: '/',
  namespace: 'Namespace (empty for all): ',
  cluster: 'Evict from cluster: ',
};

function pageLines(state: ScreenState, dashboard: Dashboard, width: number): Line[] {
  if (state.page?.of === 'keys') {
    return table(
      [...KEYS, ...(dashboard.isReadOnly ? [] : ACTION_KEYS)].map(([key = '', what]) => [
        toned('accent', key),
        what,
      ]),
    );
  }
  const row = dashboard.tabs[state.tab]?.rows().find(({ key }) => key === state.cursor);
  return (row?.detail(width) ?? [line('It is gone.')]).flatMap((spans) => wrapLine(spans, width));
}

function listLines(tab: Tab, state: ScreenState, height: number): Line[] {
  const rows = shownRows(tab, state);
  const notice = tab.notice() ?? (rows.length === 0 ? 'Nothing is here.' : undefined);
  if (notice !== undefined) return [[], line(notice)];
  const position = positionIn(rows, state);
  const first = position - (position % height);
  const body = rows.slice(first, first + height).map((row, index) => {
    const [name, ...cells] = row.cells();
    const isCurrent = first + index === position;
    const marks = line(
      isCurrent ? toned('accent', '❯') : ' ',
      state.marked.has(row.key) ? toned('accent', '● ') : '  ',
    );
    return [line(marks, isCurrent ? toned('strong', textOf(line(name))) : name), ...cells];
  });
  return table(
    [
      tab.columns.map((title, index) => toned('muted', index === 0 ? `   ${title}` : title)),
      ...body,
    ],
    2,
  );
}

function headerLine(state: ScreenState, dashboard: Dashboard): Line {
  const tabs = dashboard.tabs.map(({ title }, index) =>
    index === state.tab ? toned('strong', `[${title}]`) : toned('muted', ` ${title} `),
  );
  return line(
    ...tabs,
    '  ',
    toned('accent', dashboard.namespace ?? 'all namespaces'),
    dashboard.isReadOnly && toned('muted', ', read-only'),
  );
}

function footerLine(tab: Tab, state: ScreenState, dashboard: Dashboard): Line {
  const { prompt, page, filter, marked } = state;
  if (prompt) return line(toned('accent', PROMPTS[prompt.of]), prompt.text, '▏');
  const rows = shownRows(tab, state);
  const facts = [
    rows.length > 0 && `${positionIn(rows, state) + 1}/${rows.length}`,
    filter && `/${filter}`,
    marked.size > 0 && `${marked.size} marked`,
  ];
  const actions =
    tab.actions && !dashboard.isReadOnly && page?.of !== 'keys'
      ? 'r rebalance  e evict  u release  '
      : '';
  const status = page ? '↑↓ scroll' : facts.filter(Boolean).join('  ');
  return line(
    status,
    status && '  ',
    toned('muted', `${page ? 'Esc back' : 'Enter open'}  ${actions}? keys  q quit`),
  );
}

export function frameOf(
  state: ScreenState,
  dashboard: Dashboard,
  { columns, rows }: Size,
): { lines: Line[]; extent: Extent } {
  const tab = dashboard.tabs[state.tab];
  const height = Math.max(rows - RESERVED_ROWS, 1);
  const page = state.page ? pageLines(state, dashboard, columns) : [];
  const extent = { height, pageLength: page.length };
  if (!tab) return { lines: [], extent };
  const scroll = state.page?.scroll ?? 0;
  const body = state.page
    ? [[], ...page.slice(scroll, scroll + height)]
    : listLines(tab, state, height).flatMap((spans) =>
        tab.notice() ? wrapLine(spans, columns) : [spans],
      );
  const padded = Array.from({ length: height + 1 }, (_, index) => body[index] ?? []);
  const lines = [
    headerLine(state, dashboard),
    ...padded,
    line(toned('bad', dashboard.alarm() ?? '')),
    footerLine(tab, state, dashboard),
  ];
  return { lines: lines.map((spans) => truncateLine(spans, columns)), extent };
}
