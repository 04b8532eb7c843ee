// A snapshot stores a function compiled only if it has run, so this runs most of `interpret`.
import { createReadStream, writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { startupSnapshot } from 'node:v8';
import { KUBE_MODULE } from '../src/interpreter/kube-module/index.ts';
import { asRequirements } from '../src/interpreter/results.ts';
import { starterCases, starterRules } from '../src/interpreter/testing/starter.ts';
import { SYSTEM_CLOCK } from '../src/base/clock.ts';
import { fieldAt } from '../src/base/json.ts';
import { writeYaml } from '../src/kube/yaml/write.ts';
import { main } from '../src/main.ts';

const TARGET = { apiVersion: 'example.com/v1', kind: 'Sample' };
const COMMAND = 'interpret -f rules.yaml --operation InterpretReplica --desired-file object.yaml';

export function warmUp(): void {
  const object = starterCases(TARGET).find(({ operation }) => operation === 'InterpretReplica');
  const template = fieldAt(object, 'desiredObj', 'spec', 'template') ?? null;
  writeYaml(asRequirements(KUBE_MODULE.accuratePodRequirements?.(template)[0] ?? null));

  // There is no WebAssembly yet. With this stand-in, the command runs until Lua would start.
  Object.assign(globalThis, { WebAssembly: {} });
  startupSnapshot.addSerializeCallback(() => Reflect.deleteProperty(globalThis, 'WebAssembly'));

  writeFileSync('rules.yaml', starterRules(TARGET));
  writeFileSync('object.yaml', writeYaml(object?.desiredObj));
  // Node needs this kind of stream for a standard input that is a file.
  createReadStream('rules.yaml').destroy();
  const stream = new PassThrough();
  const { signal } = new AbortController();
  const context = { stdin: stream, stdout: stream, stderr: stream, signal, clock: SYSTEM_CLOCK };
  void main(COMMAND.split(' '), {
    ...context,
    env: {},
    cwd: '.',
    home: '.',
    platform: 'linux',
  }).then(() => {
    throw new Error(`the warm-up ended early: ${String(stream.read())}`);
  });
}
