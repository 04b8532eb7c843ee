// What the Node that builds the binary, and so becomes part of it, is fit for.
import { readFileSync } from 'node:fs';

export const RELEASE_NODE = Number(
  readFileSync(new URL('../.ci/release-node', import.meta.url), 'utf8'),
);

/** The last day on which each major version gets security fixes, from Node's release schedule. */
const END_OF_LIFE: Record<number, string> = {
  20: '2026-04-30',
  21: '2024-06-01',
  22: '2027-04-30',
  23: '2025-06-01',
  24: '2028-04-30',
  25: '2026-06-01',
  26: '2029-04-30',
};

export function supportWarning(version: string, now: Date): string | undefined {
  const major = Number.parseInt(version);
  const lastDay = END_OF_LIFE[major];
  if (!lastDay) return `Node ${major} is untested; releases are built on Node ${RELEASE_NODE}`;
  if (now <= new Date(`${lastDay}T23:59:59Z`)) return undefined;
  const mend =
    major < RELEASE_NODE
      ? `build what you publish on Node ${RELEASE_NODE}`
      : 'move .ci/release-node to the current LTS';
  return `Node ${major} has been out of support since ${lastDay}, and the binary embeds it; ${mend}`;
}

/** The libraries that this Node loads from the machine, and that a copy of it would not bring. */
export function sharedLibraries(buildVariables: object): string[] {
  return Object.entries(buildVariables)
    .filter(([name, value]) => /^node_shared(_|$)/.test(name) && value === true)
    .map(([name]) => name.slice('node_shared_'.length) || 'libnode');
}
