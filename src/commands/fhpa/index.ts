import { explain } from './explain.ts';
import { run } from './run.ts';
import { simulate } from './simulate.ts';

export const FHPA_COMMANDS = [explain, simulate, run];
