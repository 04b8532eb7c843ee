// The page that lists the keys.
import { table, toned, type Line } from '../../terminal/lines.ts';
import type { Dashboard } from './tab.ts';

const KEYS = [
  ['↑ ↓ j k', 'Move; also PgUp, PgDn, g and G'],
  ['1-4 Tab', 'Choose a view'],
  ['Enter', "A workload's status, a cluster's workloads, or the row's details"],
  ['w', 'Why a workload is where it is'],
  ['p l m', "In a status, a cluster's pods, their log, and its manifest"],
  ['f', 'What would happen if a cluster failed'],
  ['Esc', 'Go back, clear the filter, or clear the marks'],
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
  ['b', 'Restore: bring back what was evicted'],
];

export function keyLines({ isReadOnly }: Dashboard): Line[] {
  return table(
    [...KEYS, ...(isReadOnly ? [] : ACTION_KEYS)].map(([key = '', what]) => [
      toned('accent', key),
      what,
    ]),
  );
}
