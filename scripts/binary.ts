// Writes dist/kubectl-karmada.
import { buildExecutable, NATIVE_BUILD } from './executable.ts';

await buildExecutable(NATIVE_BUILD);
