import { evict } from './evict.ts';
import { release } from './release.ts';
import { restore } from './restore.ts';
import { run } from './run.ts';
import { simulate } from './simulate.ts';
import { status } from './status.ts';
import { undo } from './undo.ts';

export const FAILOVER_COMMANDS = [evict, undo, restore, release, status, simulate, run];
