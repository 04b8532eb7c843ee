import type { Command } from '../cli/command.ts';
import { interpret } from './interpret/index.ts';
import { options } from './options.ts';
import { rebalance } from './rebalance.ts';
import { version } from './version.ts';

export const COMMANDS: readonly Command[] = [interpret, rebalance, version, options];
