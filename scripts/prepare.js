// npm runs this after installing. For a global install from git it skips the development
// dependencies, so this file is plain JavaScript and fetches them itself.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });

if (!existsSync('node_modules/tsx')) run('npm ci --global=false --ignore-scripts --include=dev');
run('node --import tsx scripts/build.ts');
