#!/usr/bin/env node
import program from '../dist/kubectl-karmada.cjs';

await program.start();
