// Writes dist/kubectl-karmada.
import { buildExecutable } from './executable.ts';

await buildExecutable();
