import { defineCommand, EXIT } from '../cli/command.ts';
import { describeKarmadaVersion, NEWEST_VERSION } from '../karmada/api/version.ts';
import { VERSION } from '../base/version.ts';

export const version = defineCommand({
  name: 'version',
  summary: "Print the plugin's version",
  description: "Print the plugin's version, and the Karmada release that it models.",
  usage: [''],
  examples: [{ about: 'Print the version', line: 'version' }],
  flags: {},
  maxArgs: 0,

  async run(_args, _flags, { printer }) {
    printer.text(
      'stdout',
      `kubectl-karmada v${VERSION}\nmodels Karmada ${describeKarmadaVersion(NEWEST_VERSION)}\n`,
    );
    return EXIT.success;
  },
});
