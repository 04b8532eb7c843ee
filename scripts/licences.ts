// Collects the licence of Node, and of each package that the bundle holds.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { ROOT } from './bundle.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

const LUA = `Lua 5.4, inside wasmoon (MIT, on the same terms as wasmoon)

Copyright (C) Lua.org, PUC-Rio
`;

function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(
    readFileSync(path.join(folder, 'package.json'), 'utf8'),
  ) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8'));
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

function nodeLicence(): string {
  const folder = path.dirname(process.execPath);
  const prefix = path.dirname(folder);
  const places = [folder, prefix, path.join(prefix, 'share', 'doc', 'nodejs')];
  const file = places.map((each) => path.join(each, 'LICENSE')).find(existsSync);
  if (!file) throw new Error('this Node has no LICENSE beside it; build with an official release');
  return `Node.js\n\n${readFileSync(file, 'utf8')}`;
}

export function bundledLicences(metafiles: Metafile[]): string {
  const files = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const packages = [...folders].sort().map((folder) => licenceOf(path.join(ROOT, folder)));
  return [...packages, LUA, nodeLicence()].join(`\n${'-'.repeat(80)}\n`);
}
