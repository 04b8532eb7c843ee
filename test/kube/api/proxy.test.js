import assert from 'node:assert/strict';
import { test } from 'node:test';
import { proxyFromEnvironment } from '../../../src/kube/api/proxy.ts';

for (const [address, exemptions, isProxied] of [
  ['https://api.example.com', '', true],
  ['https://127.0.0.5:6443', '', false],
  ['https://[::1]', '', false],
  ['https://api.example.com', 'other.org, example.com', false],
  ['https://myexample.com', 'example.com', true],
  ['https://example.com', '.example.com', true],
  ['https://example.com', 'example.com:8443', true],
  ['https://192.0.2.9:6443', '192.0.2.0/24', false],
  ['https://198.51.100.9', '192.0.2.0/24,not/valid', true],
  ['https://example.com', '*', false],
  ['http://example.com', '', false],
]) {
  test(`${address} ${isProxied ? 'is' : 'is not'} proxied with NO_PROXY=${exemptions}`, () => {
    const env = { https_proxy: 'proxy.example:3128', NO_PROXY: exemptions };
    const expected = isProxied ? 'http://proxy.example:3128' : undefined;
    assert.equal(proxyFromEnvironment(new URL(address), env), expected);
  });
}
