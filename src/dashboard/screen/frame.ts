// Lays out one frame of the dashboard as lines.
import { truncateLine, wrapLine } from '../../terminal/fit.ts';
import { line, table, textOf, toned, widthOfLine, type Line } from '../../terminal/lines.ts';
import { keyLines } from './keys.ts';
import { clamp, layOut, type Extent } from './pages.ts';
import { positionIn, shownRows, type ScreenState } from './state.ts';
import type { Dashboard, Row, Tab } from './tab.ts';

export interface ScreenSize {
  columns: number;
  rows: number;
}

// The tabs, the banner, the column titles, the legend or alarm, the footer, and a spare row.
const RESERVED_ROWS = 6;

function promptLine({ of, text, request }: NonNullable<ScreenState['prompt']>): Line {
  const cluster = request?.action === 'restore' ? 'Restore to cluster: ' : 'Evict from cluster: ';
  const prompts = { filter: '/', namespace: 'Namespace (empty for all): ', cluster };
  return line(toned('accent', prompts[of]), text, '▏');
}

function visibleRows(
  tab: Tab,
  state: ScreenState,
  height: number,
): { rows: readonly Row[]; current: number } {
  const rows = shownRows(tab, state);
  const position = positionIn(rows, state);
  const first = position - (position % height);
  return { rows: rows.slice(first, first + height), current: position - first };
}

function listLines(tab: Tab, state: ScreenState, height: number, width: number): Line[] {
  const { rows, current } = visibleRows(tab, state, height);
  const notice = tab.notice() ?? (rows.length === 0 ? 'Nothing is here.' : undefined);
  if (notice !== undefined) return [[], ...wrapLine(line(notice), width)];
  const body = rows.map((row, index) => {
    const [name, ...cells] = row.cells(width);
    const isCurrent = index === current;
    const marks = line(
      isCurrent ? toned('accent', '❯') : ' ',
      state.marked.has(row.key) ? toned('accent', '● ') : '  ',
    );
    return [line(marks, isCurrent ? toned('strong', textOf(line(name))) : name), ...cells];
  });
  const titles = tab
    .columns(width)
    .map((title, index) => toned('muted', index === 0 ? `   ${title}` : title));
  return table([titles, ...body], 2);
}

function headerLine(state: ScreenState, dashboard: Dashboard): Line {
  const tabs = dashboard.tabs.map(({ title }, index) =>
    index === state.tab
      ? toned('strong', `${index + 1}[${title}] `)
      : toned('muted', `${index + 1} ${title}  `),
  );
  return line(
    ...tabs,
    toned('accent', dashboard.namespace ?? 'all namespaces'),
    state.cluster && toned('accent', ` on ${state.cluster.name}`),
    dashboard.isReadOnly && toned('muted', ', read-only'),
  );
}

function footerLine(tab: Tab, state: ScreenState, dashboard: Dashboard, width: number): Line {
  const { prompt, pages, showsKeys, filter, marked, cluster } = state;
  if (prompt) return promptLine(prompt);
  if (showsKeys) return line(toned('muted', 'Esc back  q quit'));
  const page = pages.at(-1)?.page;
  const rows = shownRows(tab, state);
  const facts = [
    rows.length > 0 && `${positionIn(rows, state) + 1}/${rows.length}`,
    filter && `/${filter}`,
    marked.size > 0 && `${marked.size} marked`,
  ];
  const status = page ? '↑↓' : facts.filter(Boolean).join('  ');
  const opening = [(page ?? cluster) && 'Esc back', page ? page.hints : tab.hints];
  const actions =
    tab.actions && !dashboard.isReadOnly && !page
      ? ['r rebalance  e evict  u release  b restore', 'r rebalance  e evict']
      : [];
  const footers = [...actions, undefined].map((hints) =>
    line(
      status,
      status && '  ',
      toned('muted', [...opening, hints, '? keys  q quit'].filter(Boolean).join('  ')),
    ),
  );
  return footers.find((footer) => widthOfLine(footer) <= width) ?? footers.at(-1) ?? [];
}

/** An alarm matters more than the legend. */
function noteLine(tab: Tab, state: ScreenState, dashboard: Dashboard, height: number): Line {
  const alarm = dashboard.alarm();
  if (alarm !== undefined) return line(toned('bad', alarm));
  const isList = state.pages.length === 0 && !state.showsKeys;
  return (isList && tab.legend?.(visibleRows(tab, state, height).rows)) || [];
}

function bannerLine(dashboard: Dashboard): Line {
  const banner = dashboard.banner();
  return line(
    banner === undefined ? toned('muted', dashboard.remark() ?? '') : toned('alarm', ` ${banner} `),
  );
}

export function frameOf(
  state: ScreenState,
  dashboard: Dashboard,
  { columns, rows }: ScreenSize,
): { lines: Line[]; extent: Extent } {
  const tab = dashboard.tabs[state.tab];
  const listHeight = Math.max(rows - RESERVED_ROWS, 1);
  const open = state.showsKeys ? undefined : state.pages.at(-1);
  const page = open && layOut(open, columns);
  // A page has no column titles.
  const extent = {
    height: listHeight + Number(open !== undefined),
    pageLength: page?.lines.length ?? 0,
    stops: page?.stops ?? [],
  };
  if (!tab) return { lines: [], extent };
  const scroll = clamp(open?.scroll ?? 0, extent.pageLength - extent.height);
  const body =
    page?.lines.slice(scroll) ??
    (state.showsKeys ? keyLines(dashboard) : listLines(tab, state, listHeight, columns));
  const lines = [
    headerLine(state, dashboard),
    bannerLine(dashboard),
    ...Array.from({ length: listHeight + 1 }, (_, index) => body[index] ?? []),
    noteLine(tab, state, dashboard, listHeight),
    footerLine(tab, state, dashboard, columns),
  ];
  return { lines: lines.map((spans) => truncateLine(spans, columns)), extent };
}
