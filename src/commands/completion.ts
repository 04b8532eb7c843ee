import { defineCommand, EXIT } from '../cli/command.ts';
import { SHELL_SCRIPTS } from '../cli/completion/scripts.ts';
import { UsageError } from '../base/errors.ts';

export const completion = defineCommand({
  name: 'completion',
  summary: 'Print a completion script for a shell',
  description: `Print a script that completes kubectl-karmada.

    To complete "kubectl karmada" too, put an executable named kubectl_complete-karmada on PATH that
    runs: kubectl karmada __complete "$@"`,
  usage: ['bash|zsh|fish'],
  examples: [{ about: 'For ~/.bashrc, inside source <(...)', line: 'completion bash' }],
  flags: {},
  maxArgs: 1,
  completes: Object.keys(SHELL_SCRIPTS),

  async run([shell], _flags, { printer }) {
    const script = Object.entries(SHELL_SCRIPTS).find(([name]) => name === shell)?.[1];
    if (script === undefined) throw new UsageError('name the shell: bash, zsh or fish');
    printer.text('stdout', script);
    return EXIT.success;
  },
});
