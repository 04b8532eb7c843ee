// Writes dist/kubectl-karmada.
import path from 'node:path';
import { DIST } from './bundle.ts';
import { buildExecutable, EXECUTABLE_NAME } from './executable.ts';

await buildExecutable(path.join(DIST, EXECUTABLE_NAME));
