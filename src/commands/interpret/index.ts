import { defineCommand } from '../../cli/command.ts';
import { checkRules } from './check.ts';
import { FLAGS, validateMode, validateSources } from './options.ts';
import { runRule } from './run.ts';

const RULES_FILE = '-f examples/rules/customization.yaml';

export const interpret = defineCommand({
  name: 'interpret',
  summary: 'Check, run and edit the Lua rules of an interpreter customization',
  description: `Check and run the Lua rules of a ResourceInterpreterCustomization, as the control
    plane would run them.

    It takes karmadactl's flags and, in a pipe, prints what karmadactl prints. With only files it
    needs no cluster.`,
  usage: [
    '(-f FILE | NAME...) --check [--operation OPERATION] [options]',
    '(-f FILE | NAME...) --operation OPERATION [options]',
    '(-f FILE | NAME) --edit [--operation OPERATION] [--show-doc] [--yes]',
  ],
  examples: [
    { about: 'Check every rule in a file', line: `interpret ${RULES_FILE} --check` },
    {
      about: 'Is this object healthy?',
      line: `interpret ${RULES_FILE} --operation InterpretHealth --observed-file examples/rules/observed.yaml`,
    },
    {
      about: "Run the server's rule on the server's object",
      line: 'interpret storefront --operation InterpretReplica --desired storefront/web -n shop',
    },
    {
      about: "Is a member's copy healthy?",
      line: 'interpret storefront --operation InterpretHealth --observed storefront/web --cluster member1 -n shop',
    },
  ],
  flags: FLAGS,
  maxArgs: Infinity,
  completes: 'customizations',

  async run(names, flags, session) {
    validateMode(flags);
    validateSources(names, flags);
    if (flags.edit) return (await import('./edit.ts')).editRules(names, flags, session);
    return (flags.check ? checkRules : runRule)(names, flags, session);
  },
});
