// Runs the product on examples/, with no cluster.
import { spawnSync } from 'node:child_process';

const RULES = '-f examples/rules/customization.yaml';
const DESIRED = '--desired-file examples/rules/desired.yaml';

const FLEET = '-n shop --snapshot examples/fleet.yaml';

const STEPS = [
  'plan -f examples/plan/mistake.yaml --snapshot examples/plan/fleet.yaml',
  `interpret ${RULES} --check`,
  `interpret ${RULES} --operation InterpretReplica ${DESIRED}`,
  'rules test examples/rules --coverage',
  `status ${FLEET}`,
  `why deployment/api ${FLEET}`,
  `rebalance --all --dry-run ${FLEET}`,
  `failover simulate --cluster member1 ${FLEET}`,
  'fhpa explain storefront -n shop --snapshot examples/autoscaler.yaml',
];

for (const step of STEPS) {
  console.log(`\n$ kubectl karmada ${step}`);
  const args = ['bin/kubectl-karmada.js', ...step.split(' ')];
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}
