// Times the commands that read files: interpret, previews, plans and status.
import { readFileSync, writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { fleetOf } from './fleet.js';
import { BINARY } from './measure.js';
import { platformPolicy, propagatedFleetOf, teamPolicy } from './propagated-fleet.js';
import { hasKarmadactl, inFolder, INTERPRET, race, report, saved } from './race.js';

export async function benchInterpret() {
  const { ours, theirs } = await race(41, {
    ours: [BINARY, ...INTERPRET],
    ...(hasKarmadactl() && { theirs: ['karmadactl', ...INTERPRET] }),
  });
  report('interpret', { time: ours.time }, theirs?.time, 'karmadactl');
}

function previewOf(name, text) {
  writeFileSync(inFolder(name), text);
  return [BINARY, 'rebalance', '--all', '-A', '-o', 'json', '--snapshot', inFolder(name)];
}

/** Node parses the fleet and prints the preview's JSON. Its reading of that JSON is left out. */
async function againstNode(work, hasModels) {
  const read = (name) =>
    `JSON.parse(require('fs').readFileSync(${JSON.stringify(inFolder(name))}, 'utf8'))`;
  const node = (script) => [process.execPath, '-e', script];
  // The yardstick is made of three medians, so with few rounds the ratio varies by a quarter.
  const { preview, both, answer, nothing } = await race(61, {
    preview: previewOf('fleet.json', JSON.stringify(fleetOf(5000, hasModels))),
    both: node(`${read('fleet.json')}; console.log(JSON.stringify(${read('preview')}, null, 2))`),
    answer: node(read('preview')),
    nothing: node('0'),
  });
  report(work, preview, both.time - (answer.time - nothing.time), 'parsing and printing');
}

export async function benchPreviews() {
  await againstNode('5,000 bindings, with summaries', false);
  await againstNode('5,000 bindings, with models', true);
  const { json, yaml } = await race(3, {
    json: previewOf('fleet.json', JSON.stringify(fleetOf(5000, false))),
    yaml: previewOf('fleet.yaml', dump(fleetOf(5000, false), { noRefs: true })),
  });
  report('5,000 bindings, as YAML', yaml, json.time, 'JSON');
}

const FORMATS = { JSON: ['-o', 'json'], text: [] };
const A_TENTH = Array.from({ length: 10 }, (_, index) => `member${index}`);
const FLEET_WIDE = {
  rebalance: ['--all', '-A'],
  status: ['-A'],
  'failover status': ['-A'],
  'failover simulate': ['--cluster', ...A_TENTH],
};

/** How the commands that go through every binding grow with the fleet. */
export async function benchScale() {
  for (const [room, hasModels] of Object.entries({ summaries: false, models: true })) {
    const smallFleet = saved('small.json', fleetOf(5000, hasModels));
    const largeFleet = saved('large.json', fleetOf(50_000, hasModels));
    for (const [name, args] of Object.entries(FLEET_WIDE)) {
      for (const [format, flags] of Object.entries(FORMATS)) {
        const on = (file) => [BINARY, ...name.split(' '), ...args, ...flags, '--snapshot', file];
        const { small, large } = await race(
          3,
          { small: on(smallFleet), large: on(largeFleet) },
          'ignore',
        );
        report(
          `${name} of 50,000 bindings, with ${room}, as ${format}`,
          large,
          small.time,
          '5,000',
        );
      }
    }
  }
}

/** Each edit sends all that its policy holds to ten other clusters. */
export async function benchPlans() {
  const fleet = ['--snapshot', saved('propagated.json', propagatedFleetOf(5000))];
  const edits = { team: teamPolicy(1, 2), platform: platformPolicy(1) };
  for (const [format, flags] of Object.entries(FORMATS)) {
    const command = (...args) => [BINARY, ...args, ...fleet, ...flags];
    const planOf = (name) => command('plan', '-f', saved(`${name}.json`, edits[name]));
    const { preview, ...plans } = await race(3, {
      preview: command('rebalance', '--all', '-A', '--dry-run'),
      team: planOf('team'),
      platform: planOf('platform'),
    });
    for (const [name, figures] of Object.entries(plans)) {
      report(`An edit of the ${name} policy, as ${format}`, figures, preview.time, 'the preview');
      if (format === 'text') console.log(`  ${lastLineOf(name)}`);
    }
  }
}

export async function benchStatus() {
  const fleet = ['-A', '--snapshot', saved('propagated.json', propagatedFleetOf(5000))];
  const { preview, json, text } = await race(3, {
    preview: [BINARY, 'rebalance', '--all', '--dry-run', '-o', 'json', ...fleet],
    json: [BINARY, 'status', '-o', 'json', ...fleet],
    text: [BINARY, 'status', ...fleet],
  });
  report('The status of 5,000 workloads, as JSON', json, preview.time, 'the preview');
  report('The same, as text', text, preview.time, "the preview's JSON");
  console.log(`  ${lastLineOf('text')}`);
}

const lastLineOf = (name) => readFileSync(inFolder(name), 'utf8').trimEnd().split('\n').at(-1);
