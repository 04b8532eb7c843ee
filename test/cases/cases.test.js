// Small inputs rebuilt from what users of Karmada have reported. Each folder has one right answer.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { runProgram } from '../support/program.js';
import { ROOT } from '../support/run.js';

const FOLDER = path.join(ROOT, 'test/cases');
const WHY = 'why deployment/cart --snapshot fleet.yaml';
const CHECK = 'interpret -f rules.yaml --check --strict';
const SIMULATE = 'fhpa simulate cart --load load.csv --snapshot app.yaml';

const CASES = {
  'bindings-only': {
    title: 'a file of bindings alone is said to lack Clusters',
    line: WHY,
    says: /the snapshot has no Clusters/,
  },
  'dead-member': {
    title: "a member that is cut off is down, whatever the binding's last report",
    line: 'failover status deployment cart --snapshot fleet.yaml',
    says: /oslo +Down .*not Ready.* is stale/,
  },
  'earlier-group': {
    title: 'a recovered cluster is passed over with its group, and is not left out by the policy',
    line: WHY,
    says: /oslo is in the group "homebase", which is passed over/,
    never: /oslo is not among the policy's/,
  },
  'fhpa-status': {
    title: "a failure that Karmada's autoscaler has recorded is shown",
    line: 'fhpa explain cart --snapshot fleet.yaml',
    says: /FailedGetResourceMetric/,
  },
  'finished-job': {
    title: 'a rebalance skips a Job that has completed',
    line: 'rebalance --all --snapshot fleet.yaml',
    says: /Skipped 1: .* would run it again.\n +Job default\/payroll/,
  },
  'harmless-global': {
    title: 'a global that each call sets before it reads it is no fault',
    line: CHECK,
    says: /PASS/,
  },
  'lint-misses': {
    title: 'a loop without pairs fails the check',
    line: CHECK,
    code: 1,
    says: /pairs/,
  },
  'milli-memory': {
    title: 'a request for a fraction of a byte gets a warning',
    line: 'interpret -f rules.yaml --operation InterpretReplica --desired-file robot.yaml',
    says: /Warning: .*bytes?\b/,
  },
  'no-namespace': {
    title: 'manifests with no namespace are in default',
    line: SIMULATE,
    says: /^600\s+7/m,
    never: /undefined/,
  },
  'not-applied': {
    title: "a member's refusal is passed on",
    line: WHY,
    says: /riga fails to apply it: .* already exists/,
  },
  'old-binding': {
    title: "an old binding's labels name its policy",
    line: `${WHY} --karmada-version v1.7.0`,
    says: /PropagationPolicy default\/halves holds it/,
    never: /not propagated by any policy/,
  },
  'old-release': {
    title: 'before v1.19, a rebalance does not go back to an earlier group',
    line: 'rebalance deployment cart --karmada-version v1.18.1 -o json --snapshot fleet.yaml',
    after: [{ name: 'riga', replicas: 2 }],
  },
  'refused-fhpa': {
    title: 'a replay says that the webhook would refuse minReplicas 0',
    line: SIMULATE,
    says: /webhook.*minReplicas/,
  },
  'simulate-omits': {
    title: 'a CronJob that could run nowhere else is stranded',
    line: 'failover simulate --cluster oslo --exit-code --snapshot fleet.yaml',
    code: 2,
    says: /CronJob default\/nightly +oslo +nowhere/,
  },
  'strict-passes': {
    title: 'a rule under a field that Karmada lacks fails the check',
    line: CHECK,
    code: 1,
    says: /replicaCount/,
  },
  'which-policy': {
    title: 'a policy of higher priority that came too late is named',
    line: WHY,
    says: /default\/blackfriday matches too/,
  },
};

const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((each) => each.isDirectory());

test('every folder has a case', () => {
  assert.deepEqual(folders.map(({ name }) => name).sort(), Object.keys(CASES));
});

for (const [name, { title, line, code = 0, says, never, after }] of Object.entries(CASES)) {
  test(`${name}: ${title}`, async () => {
    const result = await runProgram(line, { cwd: path.join(FOLDER, name) });
    const output = result.stderr + result.stdout;
    assert.equal(result.code, code, output);
    if (after) assert.deepEqual(JSON.parse(result.stdout).items[0].after, after);
    else assert.match(output, says);
    if (never) assert.doesNotMatch(output, never);
  });
}
