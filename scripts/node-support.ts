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

function partsOf(version: string): { major: number; minor: number } {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return { major, minor };
}

/** Whether it has the setting `execArgvExtension`. An older Node passes over it in silence. */
export function canIgnoreNodeOptions(version: string): boolean {
  const { major, minor } = partsOf(version);
  if (major === 22) return minor >= 20;
  if (major === 24) return minor >= 7;
  return major > 24;
}

export function releaseWarnings(version: string, now: Date): string[] {
  const { major } = partsOf(version);
  const lastDay = END_OF_LIFE[major];
  const warnings: string[] = [];
  if (lastDay === undefined) {
    warnings.push(`Node ${major} is untested; releases are built on Node ${RELEASE_NODE}`);
  } else if (now > new Date(`${lastDay}T23:59:59Z`)) {
    const mend =
      major < RELEASE_NODE
        ? `build what you publish on Node ${RELEASE_NODE}`
        : 'move .ci/release-node to the current LTS';
    warnings.push(
      `Node ${major} has been out of support since ${lastDay}, and the binary embeds it; ${mend}`,
    );
  }
  if (!canIgnoreNodeOptions(version)) {
    warnings.push(`a binary built on Node ${version} obeys NODE_OPTIONS, which can break it`);
  }
  return warnings;
}

/** The libraries that this Node loads from the machine, and that a copy of it would not bring. */
export function sharedLibraries(buildVariables: object): string[] {
  return Object.entries(buildVariables)
    .filter(([name, value]) => /^node_shared(_|$)/.test(name) && value === true)
    .map(([name]) => name.slice('node_shared_'.length) || 'libnode');
}
