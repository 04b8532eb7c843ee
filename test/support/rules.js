import assert from 'node:assert/strict';
import { run } from './run.js';

export const OBJECT = 'apiVersion: shop.example.com/v1\nkind: Kiosk\nmetadata: {name: north}\n';

/** A customization whose first script starts on line 8 of the file. */
export function customization(rules, { name = 'kiosk', style = '|', kind = 'Kiosk' } = {}) {
  const indented = (script) => script.replace(/^/gm, ' '.repeat(8));
  const blocks = Object.entries(rules).map(
    ([field, script]) => `    ${field}:\n      luaScript: ${style}\n${indented(script)}\n`,
  );
  return `apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: ${name}}
spec:
  customizations:
${blocks.join('')}  target: {apiVersion: shop.example.com/v1, kind: ${kind}}
`;
}

/** Runs one rule on a Kiosk. */
export function interpret(field, script, { object = '', flags = '', files, style } = {}) {
  return run(`interpret -f c.yaml --operation ${field} --observed-file o.yaml ${flags}`, {
    files: {
      'c.yaml': customization({ [field]: script }, { style }),
      'o.yaml': OBJECT + object,
      ...files,
    },
  });
}

/** Runs a function body as a status rule. The body starts on line 9. */
export function reflect(body, options) {
  return interpret('statusReflection', `function ReflectStatus(obj)\n${body}\nend`, options);
}

export async function statusOf(body, { flags = '', ...options } = {}) {
  const { code, stdout, stderr } = await reflect(body, { ...options, flags: `-o json ${flags}` });
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout).items[0].status;
}

export function assertFails({ code, stderr }, ...patterns) {
  for (const pattern of patterns) assert.match(stderr, pattern);
  assert.doesNotMatch(stderr, /internal error/);
  assert.equal(code, 1);
}
