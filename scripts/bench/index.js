// Prints the figures of docs/performance.md. Name some of the benchmarks to run only those.
import { withControlPlane } from '../with-control-plane.js';
import { benchExplain, benchSimulate } from './autoscaler.js';
import { benchInterpret, benchPlans, benchPreviews, benchScale, benchStatus } from './commands.js';
import { benchAutoscaler, benchFailover } from './controllers.js';
import { benchEstimator } from './estimator.js';
import { benchLimits } from './limits.js';
import { benchPlanRequests, benchStatusRequests } from './requests.js';
import { benchRules } from './rules.js';

const BENCHMARKS = {
  interpret: benchInterpret,
  rules: benchRules,
  preview: benchPreviews,
  scale: benchScale,
  async plan() {
    await withControlPlane(benchPlanRequests);
    await benchPlans();
  },
  async status() {
    await withControlPlane(benchStatusRequests);
    await benchStatus();
  },
  estimator: () => withControlPlane(benchEstimator),
  limits: benchLimits,
  failover: () => withControlPlane(benchFailover),
  fhpa: () => withControlPlane(benchAutoscaler),
  explain: benchExplain,
  simulate: benchSimulate,
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(BENCHMARKS)) {
  if (!BENCHMARKS[name]) {
    throw new Error(`the benchmarks are ${Object.keys(BENCHMARKS).join(', ')}`);
  }
  await BENCHMARKS[name]();
}
