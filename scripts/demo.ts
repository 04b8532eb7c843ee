// Runs the tutorial's six jobs on examples/, with no cluster.
import { spawnSync } from 'node:child_process';

const STEPS = [
  'plan -f examples/plan/mistake.yaml --snapshot examples/plan/fleet.yaml',
  'status -n shop --snapshot examples/broken.yaml',
  'failover evict --all -A --cluster member2 --cordon --snapshot examples/plan/fleet.yaml',
  'failover restore -A --cluster member2 --uncordon --snapshot examples/drained.yaml',
  'rebalance deployment/web -n shop --surge --snapshot examples/fleet.yaml',
  'fhpa explain storefront -n shop --snapshot examples/autoscaler.yaml',
  'rules test examples/rules --coverage',
];

for (const step of STEPS) {
  console.log(`\n$ kubectl karmada ${step}`);
  const args = ['bin/kubectl-karmada.js', ...step.split(' ')];
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

console.log('\ndocs/tutorial.md explains each of these.');
