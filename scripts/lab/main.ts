// `npm run lab`: the lab's command line.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import yargs from 'yargs';
import { cacheDirectory } from '../test-servers.ts';
import { LabError, messageOf, runScript } from './errors.ts';
import { Lab } from './lab.ts';
import { findKubectl } from './programs.ts';
import { holdsLab } from './state.ts';
import { DEFAULTS, up, type LabOptions } from './up.ts';

const directory = process.env.LAB_DIR || path.join(cacheDirectory(process.env), 'lab');
const lab = () => new Lab(directory);

const TEXT = { type: 'string', demandOption: true } as const;
const IN_MEMBER = { member: TEXT, workload: TEXT };

function amount(name: string) {
  const coerce = (text: string) => {
    if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
    throw new LabError(`${name} must be a number that is not negative, got "${text}"`);
  };
  return { ...TEXT, coerce };
}

const UP_FLAGS = {
  members: { type: 'number', default: DEFAULTS.members },
  controllers: { type: 'string', default: '*', describe: 'For karmada-controller-manager' },
  'graceful-eviction-timeout': { type: 'string', default: '10m', describe: 'Likewise' },
  'feature-gates': { type: 'string', default: DEFAULTS.featureGates },
  estimators: {
    type: 'boolean',
    default: false,
    describe: 'A scheduler estimator for each member',
  },
  'pod-start-ms': { ...amount('--pod-start-ms'), default: String(DEFAULTS.podStartMs) },
} as const;

async function bringUp(options: LabOptions): Promise<void> {
  const onProgress = (what: string) => console.error(`${process.uptime().toFixed(0)}s: ${what}`);
  const { kubeconfig } = await up(directory, { ...options, onProgress });
  console.log(`export KUBECONFIG=${kubeconfig}`);
}

function printStatus(): void {
  const components = lab().status();
  const lines = components.map(
    ({ name, isRunning }) => `${name.padEnd(28)}${isRunning ? 'running' : 'stopped'}`,
  );
  // One write, since a second would fail after `| head`.
  console.log(lines.join('\n'));
}

function kubectl(args: string[]): void {
  const env = {
    ...process.env,
    KUBECONFIG: lab().kubeconfig,
    KUBECACHEDIR: path.join(lab().directory, 'cache'),
  };
  // npm runs scripts in the project's root, but the user's paths start where they typed them.
  const cwd = process.env.INIT_CWD;
  const { status } = spawnSync(findKubectl(process.env), args, { env, cwd, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}

async function capacity(member: string, cores: number): Promise<void> {
  try {
    await lab().capacity(member, cores);
  } catch (error) {
    throw new LabError(`cannot resize ${member}: ${messageOf(error)}`);
  }
}

async function run(args: string[]): Promise<void> {
  // Its arguments are kubectl's, and must not be parsed here.
  if (args[0] === 'kubectl') return kubectl(args.slice(1));
  await yargs(args)
    .scriptName('npm run lab --')
    .command('up', 'Start an empty Karmada and its members', UP_FLAGS, (flags) =>
      bringUp({
        members: flags.members,
        featureGates: flags.featureGates,
        podStartMs: flags.podStartMs,
        hasEstimators: flags.estimators,
        controllerManagerFlags: {
          controllers: flags.controllers,
          'graceful-eviction-timeout': flags.gracefulEvictionTimeout,
        },
      }),
    )
    .command('down', 'Stop every component', {}, async () => {
      if (holdsLab(directory)) await lab().down();
    })
    .command('status', 'List the components', {}, printStatus)
    .command('pause <component>', 'Freeze a component', { component: TEXT }, ({ component }) =>
      lab().pause(component),
    )
    .command('resume <component>', 'Let it run again', { component: TEXT }, ({ component }) =>
      lab().resume(component),
    )
    .command('stop <component>', 'Stop a component', { component: TEXT }, ({ component }) =>
      lab().stop(component),
    )
    .command('start <component>', 'Start it again', { component: TEXT }, ({ component }) =>
      lab().start(component),
    )
    .command('kubectl [args..]', 'Run kubectl; --context names a member')
    .command('break <member> <workload>', 'Make its pods unready', IN_MEMBER, (named) =>
      lab().break(named.member, named.workload),
    )
    .command('fix <member> <workload>', 'Make them ready again', IN_MEMBER, (named) =>
      lab().fix(named.member, named.workload),
    )
    .command('complete <member> <workload>', "Let a Job's pods succeed", IN_MEMBER, (named) =>
      lab().complete(named.member, named.workload),
    )
    .command(
      'load <workload> <millicores>',
      'Set the CPU that its ready pods share',
      { workload: TEXT, millicores: amount('millicores') },
      ({ workload, millicores }) => lab().load(workload, millicores),
    )
    .command(
      'capacity <member> <cores>',
      "Resize the member's Node",
      { member: TEXT, cores: amount('cores') },
      ({ member, cores }) => capacity(member, cores),
    )
    .epilogue('A workload is NAMESPACE/NAME. docs/lab.md says more.')
    .demandCommand(1, 'name a command')
    .parserConfiguration({ 'duplicate-arguments-array': false })
    .strict()
    .version(false)
    .wrap(100)
    .fail((message: string | null, error: Error | undefined) => {
      throw message ? new LabError(`${message}; see \`npm run lab -- --help\``) : error;
    })
    .parseAsync();
}

await runScript(() => run(process.argv.slice(2)));
