// Tries each limit, from both sides where that costs anything, under caps on memory and time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { MAX_FLEET_BYTES, MAX_MANIFEST_BYTES, MIB } from '../../src/base/limits.ts';
import { customization } from '../../test/support/rules.js';
import { directoryWith } from '../../test/support/run.js';
import { fleetOf } from './fleet.js';
import { BINARY, followPeak } from './measure.js';

const REFUSAL_CAPS = { mebibytes: 1024, seconds: 5 };
const LARGEST_INPUT_CAPS = { mebibytes: 4096, seconds: 120 };

const CHECK = 'interpret --check -f input';
const RUN = 'interpret -f input --operation InterpretHealth --observed-file kiosk';
const PREVIEW = 'rebalance --all -A --snapshot input -o json';

const writing = (content) => (file) => writeFileSync(file, content());
const script = (body) =>
  writing(() => customization({ healthInterpretation: `function InterpretHealth() ${body} end` }));

function sparse(bytes) {
  return (file) => {
    writeFileSync(file, '');
    truncateSync(file, bytes);
  };
}

function aliasBomb() {
  const level = (_, index) => `a${index + 1}: &a${index + 1} [${`*a${index},`.repeat(9)}]`;
  return ['a0: &a0 x', ...Array.from({ length: 30 }, level)].join('\n');
}

function largestManifest() {
  const rules = customization({ healthInterpretation: 'function InterpretHealth() end' });
  const entry = (_, index) => `  key${String(index).padStart(9, '0')}: a value of some size\n`;
  const length = Math.floor((MAX_MANIFEST_BYTES - MIB / 4) / entry(0, 0).length);
  return `${rules}\nstatus:\n${Array.from({ length }, entry).join('')}`;
}

/** Bindings of about 4 kB, as a server stores them. */
function largestFleet() {
  const fleet = fleetOf(100_000, false);
  const spare = MAX_FLEET_BYTES - MIB - JSON.stringify(fleet).length;
  const entries = Array.from({ length: spare / fleet.items.length / 14 - 3 }, (_, index) => [
    `field${String(index).padStart(3, '0')}`,
    {},
  ]);
  const managedFields = [{ fieldsV1: Object.fromEntries(entries) }];
  for (const { metadata } of fleet.items) metadata.managedFields = managedFields;
  return JSON.stringify(fleet);
}

/** Each has a command, what writes its input, and the refusal if one is due. */
const TRIALS = {
  'a manifest over 32 MiB': [CHECK, sparse(MAX_MANIFEST_BYTES + 1), /limit of 32 MiB/],
  'an endless manifest': ['interpret --check -f /dev/zero', sparse(0), /limit of 32 MiB/],
  'a fleet over 400 MiB': [PREVIEW, sparse(MAX_FLEET_BYTES + 1), /limit of 400 MiB/],
  'a fleet that unzips to 10 GiB': [
    PREVIEW,
    writing(() => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(10 * MIB))))),
    /limit of 400 MiB/,
  ],
  'YAML a million levels deep': [CHECK, writing(() => '['.repeat(1e6)), /500 levels/],
  'JSON a million levels deep': [
    PREVIEW,
    writing(() => '['.repeat(1e6) + ']'.repeat(1e6)),
    /500 levels/,
  ],
  'runaway aliases': [CHECK, writing(aliasBomb), /aliases expand/],
  'a script that never ends': [RUN, script('while true do pcall(error) end'), /one second/],
  'a script that hoards': [RUN, script('local s = "x" while true do s = s .. s end'), /256 MiB/],
  'a manifest just under 32 MiB': [CHECK, writing(largestManifest)],
  'a fleet just under 400 MiB': [PREVIEW, writing(largestFleet)],
};

async function runCapped(line, cwd, { mebibytes, seconds }) {
  const started = performance.now();
  const shell = `ulimit -d ${mebibytes * 1024} && exec "$0" ${line}`;
  const child = spawn('/bin/sh', ['-c', shell, BINARY], {
    cwd,
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
  });
  const peak = followPeak(child, 10);
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  return { code, stderr: stderr.join(''), time: performance.now() - started, peak: await peak };
}

export async function benchLimits() {
  const kiosk = { apiVersion: 'shop.example.com/v1', kind: 'Kiosk' };
  const cwd = directoryWith({ kiosk });
  for (const [name, [line, write, refusal]] of Object.entries(TRIALS)) {
    write(path.join(cwd, 'input'));
    const caps = refusal ? REFUSAL_CAPS : LARGEST_INPUT_CAPS;
    const { code, stderr, time, peak } = await runCapped(line, cwd, caps);
    const isRight = refusal ? code === 1 && refusal.test(stderr) : code === 0;
    if (!isRight) {
      throw new Error(`${name} ended with ${code}: ${stderr.slice(0, 500)}`);
    }
    console.log(`${name}: ${refusal ? 'refused' : 'read'} in ${Math.round(time)} ms, ${peak} MiB`);
  }
}
