import { diff } from './diff.ts';
import { init } from './init.ts';
import { test } from './test.ts';

export const RULES_COMMANDS = [test, diff, init];
