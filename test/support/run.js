import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { SYSTEM_CLOCK } from '../../src/base/clock.ts';
import { Interrupted } from '../../src/base/errors.ts';
import { main } from '../../src/main.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const scratch = mkdtempSync(path.join(tmpdir(), 'kubectl-karmada-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new directory that holds the files. An object is written as JSON. */
export function directoryWith(files = {}) {
  const directory = mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(directory, name);
    const isData = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, isData ? content : JSON.stringify(content));
  }
  return directory;
}

/** Waits until `check` gives something, and returns that. */
export async function eventually(check, describe = () => 'the condition') {
  for (let attempt = 0; attempt < 3000; attempt += 1) {
    const result = await check();
    if (result) return result;
    await sleep(20);
  }
  throw new Error(`gave up waiting for ${describe()}`);
}

function recorder(terminal) {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: '' }, terminal && { isTTY: true, rows: 40, ...terminal });
}

function keyboard() {
  const stream = new PassThrough();
  const setRawMode = (isRaw) => Object.assign(stream, { isRaw });
  return Object.assign(stream, { isTTY: true, setRawMode, ref() {}, unref() {} });
}

/**
 * Starts `main`. `terminal: {columns}` makes all three streams a terminal, and `mergesStreams` is
 * the shell's 2>&1.
 */
export function start(
  line,
  {
    files,
    cwd = directoryWith(files),
    env = {},
    stdin = '',
    terminal,
    mergesStreams,
    clock = SYSTEM_CLOCK,
  } = {},
) {
  const args = Array.isArray(line) ? line : line.split(' ').filter(Boolean);
  const input = terminal ? keyboard() : new PassThrough().end(stdin);
  const stdout = recorder(terminal);
  const stderr = mergesStreams ? stdout : recorder(terminal);
  const interruption = new AbortController();
  const { signal } = interruption;
  setMaxListeners(0, signal);
  const streams = { stdin: input, stdout, stderr };
  const home = env.HOME ?? directoryWith();
  const context = { ...streams, env, cwd, home, platform: process.platform, clock, signal };
  const visible = (stream) => (terminal ? stripVTControlCharacters(stream.text) : stream.text);
  const output = () => visible(stdout) + visible(stderr);

  return {
    context,
    output,
    done: main(args, context).then((code) => {
      return { code, stdout: visible(stdout), stderr: visible(stderr), cwd };
    }),
    sees: (pattern) =>
      eventually(
        () => pattern.test(output()),
        () => `${pattern} in:\n${output()}`,
      ),
    async press(keys) {
      await eventually(
        () => input.isRaw && input.listenerCount('readable') > 0,
        () => `a prompt in:\n${output()}`,
      );
      input.write(keys);
    },
    interrupt: () => interruption.abort(new Interrupted()),
  };
}

export function run(line, options) {
  return start(line, options).done;
}
