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

export const COMMANDS: readonly Command[] = [
  interpret,
  ...RULES_COMMANDS,
  plan,
  render,
  status,
  wait,
  rebalance,
  why,
  ...FAILOVER_COMMANDS,
  ...FHPA_COMMANDS,
  snapshot,
  ui,
  completion,
  version,
  options,
];
