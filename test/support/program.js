// Runs a command through `main`, or through the built binary when TEST_BINARY names one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { directoryWith, run } from './run.js';

async function runBinary(args, { files, cwd = directoryWith(files), stdin = '', env }) {
  // A file, since a credential helper's child inherits it, and would keep a pipe open.
  const log = path.join(directoryWith(), 'stderr');
  const errors = openSync(log, 'w');
  const child = spawn(process.env.TEST_BINARY, args, {
    cwd,
    env: { HOME: directoryWith(), ...env },
    stdio: ['pipe', 'pipe', errors],
  });
  closeSync(errors);
  // The command need not read its input.
  child.stdin.on('error', () => {}).end(stdin);
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  return { code, stdout, stderr: readFileSync(log, 'utf8'), cwd };
}

export function runProgram(line, options = {}) {
  const args = Array.isArray(line) ? line : line.split(' ').filter(Boolean);
  return process.env.TEST_BINARY ? runBinary(args, options) : run(args, options);
}
