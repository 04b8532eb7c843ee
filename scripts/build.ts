// Writes the bundle that bin/kubectl-karmada.js runs.
import path from 'node:path';
import { bundle, DIST } from './bundle.ts';
import { requirePatched } from './patches.ts';

requirePatched([await bundle('src/entry.ts', path.join(DIST, 'kubectl-karmada.cjs'))]);
