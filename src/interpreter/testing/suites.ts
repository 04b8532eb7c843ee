// Finds customizations, and the cases that go with them.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { Failure, type Warn } from '../../base/errors.ts';
import { textAt } from '../../base/json.ts';
import { CUSTOMIZATIONS } from '../../karmada/api/resources.ts';
import { expandPath } from '../../kube/files/expand.ts';
import { readFile } from '../../kube/files/inputs.ts';
import { MANIFEST_EXTENSIONS, manifestsIn } from '../../kube/files/manifests.ts';
import type { Host } from '../../kube/host.ts';
import type { SourceFile } from '../../kube/yaml/source.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import { readCustomization, type Customization } from '../customization.ts';
import { readCases, type TestCase } from './cases.ts';

export const CASES_FOLDER = 'testdata';

export interface SuiteFiles {
  rules: SourceFile[];
  cases: SourceFile[];
}

export interface Suite {
  customizations: Customization[];
  cases: TestCase[];
}

const isForeign = (folder: string) => folder.startsWith('.') || folder === 'node_modules';

async function readAll(paths: readonly string[], host: Host, skips: (folder: string) => boolean) {
  const options = {
    cwd: host.cwd,
    recursive: true,
    extensions: MANIFEST_EXTENSIONS,
    skips,
    mayBeEmpty: true,
  };
  const names = (await Promise.all(paths.map((each) => expandPath(each, options)))).flat();
  const sources: SourceFile[] = [];
  for (const name of new Set(names.map((each) => path.normalize(each)))) {
    sources.push(await readFile(name, host, MAX_MANIFEST_BYTES));
  }
  return sources;
}

/** One suite for each folder with customizations, or a single one if the cases are named. */
export async function findSuites(
  paths: readonly string[],
  casePaths: readonly string[],
  host: Host,
): Promise<SuiteFiles[]> {
  const files = await readAll(
    paths,
    host,
    (folder) => isForeign(folder) || folder === CASES_FOLDER,
  );
  // A repository also holds YAML that does not parse, such as a chart's templates.
  const rules = files.filter(({ text }) => text.includes(CUSTOMIZATIONS.kind));
  if (casePaths.length > 0) return [{ rules, cases: await readAll(casePaths, host, isForeign) }];

  const suites: SuiteFiles[] = [];
  for (const [folder, own] of groupBy(rules, ({ name }) => path.dirname(name))) {
    const beside = path.join(folder, CASES_FOLDER);
    const hasCases = existsSync(path.resolve(host.cwd, beside));
    suites.push({ rules: own, cases: hasCases ? await readAll([beside], host, isForeign) : [] });
  }
  return suites;
}

function readSuite({ rules, cases }: SuiteFiles, warn: Warn): Suite {
  return {
    customizations: rules
      .flatMap((source) => manifestsIn(source, warn))
      .filter(({ value }) => textAt(value, 'kind') === CUSTOMIZATIONS.kind)
      .map((manifest) => readCustomization(manifest, warn)),
    cases: cases.flatMap((source) => readCases(source, warn)),
  };
}

export async function readSuites(found: SuiteFiles[], { meter, warn }: Host): Promise<Suite[]> {
  const all = await meter.map('Reading cases', found, (files) => readSuite(files, warn));
  const suites = all.filter(({ customizations }) => customizations.length > 0);
  if (suites.length === 0) {
    throw new Failure(`found no ${CUSTOMIZATIONS.kind}`, {
      hint: 'name a file or folder with the rules, and the cases with --cases; `rules init` starts both',
    });
  }
  const untested = suites.filter(({ cases }) => cases.length === 0);
  if (untested.length === suites.length) {
    throw new Failure('found no test case', {
      hint: `put them in ${CASES_FOLDER}/ beside the customization, or give --cases`,
    });
  }
  for (const { location } of untested.flatMap(({ customizations }) => customizations)) {
    warn(`${location.file} has no cases`);
  }
  return suites;
}
