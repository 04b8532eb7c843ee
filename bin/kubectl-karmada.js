#!/usr/bin/env node
import { createRequire } from 'node:module';

// `import` would first scan the whole bundle for its exports.
await createRequire(import.meta.url)('../dist/kubectl-karmada.cjs').start();
