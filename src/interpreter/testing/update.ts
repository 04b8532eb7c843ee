// Rewrites the expected output in case files, for `--update`.
import path from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { Failure } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import { readFile } from '../../kube/files/inputs.ts';
import { replaceFile } from '../../kube/files/write.ts';
import type { Host } from '../../kube/host.ts';
import { rewriteYaml } from '../../kube/yaml/rewrite.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import type { CaseResult } from './run-case.ts';

/** Makes the cases expect what their rules gave, and says how many changed. */
export async function updateCases(results: CaseResult[], host: Host): Promise<number> {
  const stale = results.filter(({ updatedOutput }) => updatedOutput !== undefined);
  for (const [source, own] of groupBy(stale, ({ testCase }) => testCase.source)) {
    const text = rewriteYaml(source, (documents) => {
      for (const { testCase, updatedOutput = {} } of own) {
        const document = documents[testCase.index];
        if (isObject(document)) document.output = updatedOutput;
      }
    });
    const present = await readFile(source.name, host, MAX_MANIFEST_BYTES);
    if (present.text !== source.text) {
      throw new Failure(`${source.name} changed while its cases ran, and is left as it is`);
    }
    await replaceFile(path.resolve(host.cwd, source.name), text);
  }
  return stale.length;
}

/** A case whose output has been rewritten passes. */
export function afterUpdate(result: CaseResult): CaseResult {
  return result.updatedOutput ? { testCase: result.testCase, passed: true } : result;
}
