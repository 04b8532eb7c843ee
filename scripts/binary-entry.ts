// Runs while the binary is built. What it has loaded is saved in a V8 start-up snapshot.
import { Console } from 'node:console';
import { startupSnapshot } from 'node:v8';
import { parseCommandLine } from '../src/cli/parse.ts';
import { COMMANDS } from '../src/commands/index.ts';
import { start } from '../src/entry.ts';
import { Lines } from '../src/interpreter/lua/lines.ts';
import { translate } from '../src/interpreter/lua/translate.ts';
import { readDocuments } from '../src/kube/yaml/read.ts';
import { SourceFile } from '../src/kube/yaml/source.ts';
import { writeYaml } from '../src/kube/yaml/write.ts';

const YAML = 'a:\n  b: [1, "two", {c: true}]\n  d: |\n    text\n  e:\n  - f: 1.5\n';
const LUA = 'function f(o) local t = {a = #o .. "x"} for i = 1, 2 do t[i] = i end return t end';

// Code that has run once is stored compiled.
parseCommandLine(['interpret', '-f', 'rules.yaml', '--operation', 'retain'], COMMANDS);
writeYaml(readDocuments(new SourceFile('warm-up', YAML), { warn() {}, recordsLines: true }));
translate(LUA, new Lines(LUA, []), 'f', false);

startupSnapshot.setDeserializeMainFunction(() => {
  // Node loses this in a snapshot, and Ink needs it.
  console.Console = Console;
  void start();
});
