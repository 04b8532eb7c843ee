import { catchFailure } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import { defineCommand, EXIT } from '../cli/command.ts';
import { flag, type Values } from '../cli/flags.ts';
import type { Session } from '../cli/session.ts';
import { NEWEST_RELEASE, OLDEST_RELEASE } from '../karmada/api/releases.ts';
import { describeRelease } from '../karmada/api/version.ts';
import { NoServer } from '../kube/api/errors.ts';
import { releaseLines } from '../views/release.ts';
import { MODEL_FLAGS } from './shared/model-flags.ts';

const FLAGS = {
  client: flag.boolean({ describe: 'Do not ask a control plane for its release.' }),
  snapshot: MODEL_FLAGS.snapshot,
  karmadaVersion: MODEL_FLAGS.karmadaVersion,
};

const TIME_LIMIT = 5000;

export const version = defineCommand({
  name: 'version',
  summary: "Print the plugin's version, and Karmada's",
  description: `Print the plugin's version, the Karmada releases that it models, and which one it
    infers for your control plane, and from what. It exits 0 even if no control plane answers.`,
  usage: ['[options]'],
  examples: [
    { about: 'See which release predictions follow', line: 'version' },
    { about: "Print only the plugin's version", line: 'version --client' },
  ],
  flags: FLAGS,
  maxArgs: 0,

  async run(_args, flags, session) {
    const { printer } = session;
    const modelled = `${describeRelease(NEWEST_RELEASE)}, and back to ${describeRelease(OLDEST_RELEASE)}`;
    printer.text('stdout', `kubectl-karmada v${VERSION}\nmodels Karmada ${modelled}\n`);
    if (flags.client) return EXIT.success;
    const inferred = await infer(flags, session);
    if (inferred instanceof NoServer && !flags.karmadaVersion) return EXIT.success;
    await printer.lines('stdout', releaseLines(inferred, flags.karmadaVersion));
    return EXIT.success;
  },
});

/** A bad file is the user's error, where a server that does not answer is only news. */
async function infer({ snapshot }: Values<typeof FLAGS>, session: Session) {
  if (snapshot.length > 0) return (await session.snapshot(snapshot)).karmadaVersion();
  return catchFailure(session.timedKarmada(TIME_LIMIT).then((fleet) => fleet.karmadaVersion()));
}
