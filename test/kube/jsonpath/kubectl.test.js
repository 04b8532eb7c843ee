// Our JSONPath beside kubectl's, with missing keys as errors, as Karmada has them. The object has no
// whole numbers, which kubectl reads as integers and Karmada as floats: recorded.json has those.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { findKubeProgram } from '../../../scripts/test-servers.ts';
import { Failure } from '../../../src/base/errors.ts';
import { renderJsonPath } from '../../../src/kube/jsonpath/render.ts';
import { directoryWith } from '../../support/run.js';

const KUBECTL = findKubeProgram(process.env, 'kubectl');
const withKubectl = { skip: !KUBECTL && 'kubectl was not found' };

const OBJECT = {
  apiVersion: 'example.com/v1',
  kind: 'Stream',
  metadata: { name: 'orders' },
  job: { id: 'a1b2', 'app.io/name': 'web', lag: 1234567.5, done: false, note: null, url: '<a&b>' },
  saves: [
    { id: 's1', size: 0.5, ok: true, tags: ['a', 'b'] },
    { id: 's2', size: 1.5, ok: false, tags: [] },
    { id: 's3', size: 2.5, ok: true, tags: ['c'], last: true },
  ],
  empty: [],
};

const FILLED = String.raw`
  {.job.id}
  { $.job.id }
  .job.id
  id-{.job.id}-{.job.done}
  {.job.app\.io/name}
  {.job['app\.io/name']}
  {.job['id','url']}
  {.job.lag}
  {.job}
  {.saves[0]}
  {.saves[-1].id}
  {.saves[-2:].id}
  {.saves[::2].id}
  {.saves[2,0].id}
  {.saves[*].tags[*]}
  {.saves[*].last}
  {.saves..id}
  {.empty[*]}
  {.saves[?(@.id=="s2")].size}
  {.saves[?(@.id != 's2')].id}
  {.saves[?(@.size>=1.5)].id}
  {.saves[?(@.ok==true)].id}
  {.saves[?(@.last)].id}
  {.saves[?(@.id=="s9")].id}
  {"a\tb"}{'-'}{7}{true}
  {range .saves[*]}{.id}{"."}{end}last
  {range .saves[*]}{.id}:{range .tags[*]}{@}{end};{end}
  {range .empty[*]}x{end}after
`;

const FAILING = String.raw`
  {.job.missing}
  {.job['app.io/name']}
  {.job[0]}
  {.saves[3]}
  {.saves[-4]}
  {.empty[-1]}
  {.saves[::0]}
  {.saves[?(@.size>1)].id}
  {.saves[?(@.last==true)].id}
  {.saves[?(@.id=="s1" && @.ok==true)].id}
  {range .saves[*]}{.last}{end}
  {range .empty[*]}{.id}{end}
  {job.id}
  {.job.id
  {end}
`;

const cwd = directoryWith({ 'object.json': JSON.stringify(OBJECT) });

function kubectlOn(template) {
  const line =
    'patch --local -f object.json --type merge -p {} --allow-missing-template-keys=false';
  const args = [...line.split(' '), `--output=jsonpath=${template}`];
  const env = { HOME: cwd, PATH: process.env.PATH };
  const { status, stdout } = spawnSync(KUBECTL, args, { cwd, env, encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

const linesOf = (table) => table.trim().split(/\n */);

for (const template of linesOf(FILLED)) {
  test(`${template} gives what kubectl prints`, withKubectl, () => {
    assert.equal(renderJsonPath(template, OBJECT), kubectlOn(template));
  });
}

for (const template of linesOf(FAILING)) {
  test(`${template} fails, as in kubectl`, withKubectl, () => {
    assert.equal(kubectlOn(template), undefined);
    assert.ok(renderJsonPath(template, OBJECT) instanceof Failure);
  });
}
