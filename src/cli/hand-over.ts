// Karmada's own plugin has our name, so its other commands are passed to karmadactl.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants as system } from 'node:os';
import { Failure } from '../base/errors.ts';
import { listAt, parseJson } from '../base/json.ts';
import { findPrograms } from '../kube/programs.ts';
import type { Context } from './context.ts';

export const KARMADACTL_COMMANDS =
  `addons annotate api-resources api-versions apply attach cordon create deinit delete describe
  edit exec explain get init join label logs patch promote register taint token top uncordon unjoin unregister`.split(
    /\s+/,
  );

/** Lists the programs already tried for this command line, since one may be a link to us. */
const TRIED_VARIABLE = 'KUBECTL_KARMADA_HANDED_OVER';
const KILLED_BY_SIGNAL = 128;

export async function handOver(
  name: string,
  argv: readonly string[],
  context: Context,
): Promise<number> {
  const { env, cwd } = context;
  const commandLine = JSON.stringify(argv);
  const tried = listAt(parseJson(env[TRIED_VARIABLE] ?? ''), commandLine);
  const executable = context.platform === 'win32' ? 'karmadactl.exe' : 'karmadactl';
  const program = findPrograms(executable, context).find((file) => !tried.includes(file));
  if (program === undefined) {
    throw new Failure(`"${name}" is a command of karmadactl, which is not on PATH`, {
      hint: 'install it from https://karmada.io/docs/installation/install-cli-tools',
    });
  }
  const triedSoFar = JSON.stringify({ [commandLine]: [...tried, program] });
  const child = spawn(program, argv, {
    stdio: 'inherit',
    cwd,
    env: { ...env, [TRIED_VARIABLE]: triedSoFar },
  });
  context.redirectSignals?.((signal) => {
    // A terminal has sent its Ctrl-C to the child already.
    if (signal !== 'SIGINT' || !context.stdin.isTTY) child.kill(signal);
  });
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? KILLED_BY_SIGNAL + system.signals[signal];
}
