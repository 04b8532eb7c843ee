// Reads the CSV file of load over time that `fhpa simulate` replays.
import { parse } from 'csv-parse/sync';
import { Failure, messageOf } from '../../base/errors.ts';
import type { SourceFile } from '../../kube/yaml/source.ts';
import { listed } from '../../base/text.ts';
import { isTimestamp, plainNumber, secondsOf } from './load-cells.ts';
import { milli } from '../calculator/metrics.ts';

/** By column, since a year may have two million rows. */
export interface LoadSeries {
  seconds: number[];
  /** The workload's total of each resource or metric, in milli-units. */
  totals: Map<string, bigint[]>;
}

interface Row {
  line: number;
  cells: string[];
}

const TIME_COLUMN = /^(seconds?|time|timestamp|date|datetime)$/i;
const LONGEST_SPAN = 366 * 86_400;

// A comment needs a space after its #, so that a spreadsheet's #N/A is not taken for one.
const isComment = ([first = '']: string[]) => /^#(\s|$)/.test(first);

function rowsOf(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    on_record(record, { lines }) {
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean) && !isComment(cells)) rows.push({ line: lines, cells });
      // The parser then keeps no record of its own.
      return null;
    },
  });
  return rows;
}

/** The header is the first row with a time column, under whichever delimiter gives one. */
function tableIn({ name: file, text }: SourceFile) {
  for (const delimiter of [',', ';', '\t', '|']) {
    let rows: Row[];
    try {
      rows = rowsOf(text, delimiter);
    } catch (error) {
      throw new Failure(`not valid CSV: ${messageOf(error)}`, { location: { file } });
    }
    const at = rows.findIndex(
      ({ cells }) => cells.length > 1 && cells.some((cell) => TIME_COLUMN.test(cell)),
    );
    const header = rows[at];
    if (header) return { delimiter, header, body: rows.slice(at + 1) };
  }
  throw new Failure('no row is a header with a "seconds" column and a column for each metric', {
    location: { file },
  });
}

/** Timestamps count from the first row. */
function timesOf(cells: string[], fail: (row: number, problem: string) => Failure): number[] {
  const candidates = (['day first', 'month first'] as const).map((order) => {
    const times = cells.map((cell) => secondsOf(cell, order));
    return times.map((time) => time - (times[0] ?? 0));
  });
  const possible = candidates.filter((times) => !times.some(Number.isNaN));
  const [times, other = times] = possible;
  if (!times) {
    const row = cells.findIndex((cell) => Number.isNaN(secondsOf(cell, 'day first')));
    throw fail(row, `"${cells[row]}" is not a possible time, in the form of the first row's`);
  }
  const differs = times.findIndex((time, row) => time !== other?.[row]);
  if (differs !== -1) {
    throw fail(
      differs,
      `"${cells[differs]}" could be day or month first; write dates as 2026-01-31`,
    );
  }
  return times;
}

export function readLoad(source: SourceFile, names: string[]): LoadSeries {
  const { delimiter, header, body } = tableIn(source);
  const fail = (row: Row | undefined, column: number, problem: string) =>
    new Failure(
      `row ${row?.line}, column ${column + 1} (${header.cells[column] ?? 'unnamed'}): ${problem}`,
      {
        location: source.atLine(row?.line ?? header.line),
      },
    );
  const columns = names.map((name) => {
    const isIt = (cell: string) => cell.toLowerCase() === name.toLowerCase();
    const column = header.cells.findIndex(isIt);
    if (column !== header.cells.findLastIndex(isIt)) {
      throw fail(header, column, 'this column is there twice');
    }
    if (column !== -1) return { name, column, amounts: [] as bigint[] };
    throw new Failure(`there is no column "${name}"; the FederatedHPA needs ${listed(names)}`, {
      location: source.atLine(header.line),
    });
  });
  if (body.length === 0) {
    throw new Failure('there are no rows under the header', { location: { file: source.name } });
  }

  const amountAt = (row: Row, column: number) => {
    try {
      return milli(plainNumber(row.cells[column] ?? '', delimiter));
    } catch (error) {
      throw fail(row, column, messageOf(error));
    }
  };
  const timeColumn = header.cells.findIndex((cell) => TIME_COLUMN.test(cell));
  const timeCells = body.map(({ cells }) => cells[timeColumn] ?? '');
  const times = isTimestamp(timeCells[0] ?? '')
    ? timesOf(timeCells, (row, problem) => fail(body[row], timeColumn, problem))
    : body.map((row) =>
        /[a-df-z]$/i.test(row.cells[timeColumn] ?? '')
          ? NaN
          : Number(amountAt(row, timeColumn)) / 1000,
      );

  for (const [index, row] of body.entries()) {
    const seconds = times[index] ?? NaN;
    const extra = row.cells.findIndex(
      (cell, column) => cell !== '' && column >= header.cells.length,
    );
    if (extra !== -1) {
      throw fail(row, extra, 'the row has more cells than the header; is a comma a decimal mark?');
    }
    if (Number.isNaN(seconds)) {
      throw fail(row, timeColumn, `"${timeCells[index]}" is not a number of seconds`);
    }
    if (seconds <= (times[index - 1] ?? -1)) {
      throw fail(row, timeColumn, 'the time must be later than in the row before');
    }
    if (seconds - (times[0] ?? 0) > LONGEST_SPAN) {
      throw fail(row, timeColumn, 'the load spans more than a year');
    }
    for (const { column, amounts } of columns) amounts.push(amountAt(row, column));
  }
  return { seconds: times, totals: new Map(columns.map(({ name, amounts }) => [name, amounts])) };
}
