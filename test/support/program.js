// Runs a command through `main`, or through the built binary when TEST_BINARY names one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { directoryWith, run } from './run.js';

async function runBinary(args, { files, cwd = directoryWith(files), stdin = '', env }) {
  const child = spawn(process.env.TEST_BINARY, args, {
    cwd,
    env: { HOME: directoryWith(), ...env },
  });
  // The command need not read its input.
  child.stdin.on('error', () => {}).end(stdin);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr, cwd };
}

export function runProgram(line, options = {}) {
  const args = Array.isArray(line) ? line : line.split(' ').filter(Boolean);
  return process.env.TEST_BINARY ? runBinary(args, options) : run(args, options);
}
