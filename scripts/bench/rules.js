// Times `rules test` on the rules that Karmada bundles, against one call of karmadactl.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { BINARY } from './measure.js';
import { hasKarmadactl, INTERPRET, race, report } from './race.js';

const IN_KARMADA = 'pkg/resourceinterpreter/default/thirdparty';

export async function benchRules() {
  const folder = process.env.KARMADA_RULES;
  if (!folder || !existsSync(folder)) {
    console.log(`rules test: not measured; set KARMADA_RULES to Karmada's folder ${IN_KARMADA}`);
    return;
  }
  if (!hasKarmadactl()) console.log('rules test: no ratio, because karmadactl is not on PATH');

  const test = ['rules', 'test', path.resolve(folder)];
  const { stdout } = spawnSync(BINARY, test, { encoding: 'utf8' });
  const commands = {
    ours: [BINARY, ...test],
    ...(hasKarmadactl() && { theirs: ['karmadactl', ...INTERPRET] }),
  };
  // Some of these rules give warnings.
  const { ours, theirs } = await race(21, commands, 'ignore');
  const outcome = stdout.trimEnd().split('\n').at(-1);
  report(`rules test (${outcome})`, ours, theirs?.time, 'one karmadactl call');
}
