// Rules that start from a live object do on real Karmada what their cases say.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { eventually } from './support/eventually.js';
import { installWidgets, widget } from './support/kinds.js';
import { object } from './support/objects.js';
import { Stage } from './support/stage.js';
import { duplicated, evenly } from './support/workloads.js';

const MEMBERS = ['member1', 'member2'];
const CUSTOMIZATIONS = '/apis/config.karmada.io/v1alpha1/resourceinterpretercustomizations';

const stage = await Stage.open({
  members: MEMBERS.length,
  controllerManagerFlags: { 'cluster-status-update-frequency': '2s' },
});
await installWidgets(stage.lab, ...MEMBERS);

async function init({ site, user }, source) {
  const folder = path.join(site.lab.directory, site.namespace);
  await user.succeeds(`rules init --from ${source} ${folder}`);
  await user.succeeds(`rules test ${folder}`);
  await user.succeeds(`interpret -f ${folder} --check --strict`);
  const [rules, cases] = ['customizations.yaml', 'testdata/cases.yaml'].map((name) =>
    readFileSync(path.join(folder, name), 'utf8'),
  );
  for (const member of MEMBERS) assert.ok(cases.includes(`the copy on ${member}`), cases);
  return { folder, rules, cases };
}

stage.together('rules init --from', (scenario) => {
  scenario('fitted', 'writes rules that divide, judge and retain', async ({ site, user }) => {
    const { lab } = site;
    const gadget = { ...widget('gadget'), spec: { size: 4 } };
    const url = site.pathOf(gadget);
    const report = (member, readyReplicas) =>
      lab.api(member).patch(url, { spec: { port: 80 }, status: { readyReplicas } });
    await site.propagate(gadget, duplicated(...MEMBERS));
    // With no Retain, Karmada undoes a member's change, so it is stopped while the copies are read.
    for (const member of MEMBERS) await eventually(() => lab.api(member).get(url));
    await lab.stop('controller-manager');
    await report('member1', 4);
    await report('member2', 1);

    const { folder, rules } = await init({ site, user }, 'widget/gadget');
    const health = `interpret -f ${folder} --operation InterpretHealth --observed widget/gadget`;
    await user.succeeds(`${health} --cluster member1`, 'true');
    await user.succeeds(`${health} --cluster member2`, 'false');

    await lab.api().request('POST', CUSTOMIZATIONS, load(rules));
    await lab.start('controller-manager');
    await site.editPolicy('gadget', { placement: evenly(...MEMBERS) });
    for (const member of MEMBERS) {
      await eventually(async () =>
        assert.deepEqual((await lab.api(member).get(url)).spec, { size: 2, port: 80 }),
      );
    }
    await report('member1', 2);
    await report('member2', 1);
    await eventually(() => {
      const verdicts = MEMBERS.map((member) => site.report(member, 'gadget').health);
      assert.deepEqual(verdicts, ['Healthy', 'Unhealthy']);
    });
  });
});

stage.together('rules init --from', (scenario) => {
  scenario('secret', "writes none of a Secret's values", async ({ site, user }) => {
    const secret = object('v1', 'Secret', 'login', { stringData: { password: 'hunter2' } });
    await site.propagate(secret, duplicated(...MEMBERS));
    for (const member of MEMBERS) {
      await eventually(() => site.lab.api(member).get(site.pathOf(secret)));
    }
    const { rules, cases } = await init({ site, user }, 'secret/login');
    assert.match(cases, /password: \(hidden\)/);
    for (const value of ['hunter2', btoa('hunter2')]) assert.ok(!(rules + cases).includes(value));
  });
});
