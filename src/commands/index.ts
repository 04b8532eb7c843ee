// Every command, grouped as the help lists them.
import type { Command } from '../cli/command.ts';
import { completion } from './completion.ts';
import { FAILOVER_COMMANDS } from './failover/index.ts';
import { FHPA_COMMANDS } from './fhpa/index.ts';
import { interpret } from './interpret/index.ts';
import { options } from './options.ts';
import { plan } from './plan/plan.ts';
import { render } from './plan/render.ts';
import { rebalance } from './rebalance.ts';
import { RULES_COMMANDS } from './rules/index.ts';
import { snapshot } from './snapshot.ts';
import { status } from './status/status.ts';
import { wait } from './status/wait.ts';
import { ui } from './ui.ts';
import { why } from './why.ts';
import { version } from './version.ts';

const COMMANDS_BY_JOB: Record<string, readonly Command[]> = {
  'Review a change': [plan, render, wait],
  'Find what is wrong': [status, why, ui],
  'Drain and come back': FAILOVER_COMMANDS,
  Rebalance: [rebalance],
  Autoscale: FHPA_COMMANDS,
  'Test rules': [interpret, ...RULES_COMMANDS],
  'Other commands': [snapshot, completion, version, options],
};

export const COMMANDS: readonly Command[] = Object.entries(COMMANDS_BY_JOB).flatMap(
  ([job, commands]) => commands.map((command) => ({ ...command, job })),
);
