// Expands a path, directory or glob into file names.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { Failure, codeOf, messageOf } from '../../base/errors.ts';
import { compareText } from '../../base/text.ts';

export interface ExpandOptions {
  cwd: string;
  recursive: boolean;
  /** Which files of a directory count. A file that is named directly always does. */
  extensions: readonly string[];
  /** The folders that a search does not enter, by name. */
  skips?: (folder: string) => boolean;
  mayBeEmpty?: boolean;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EACCES: 'cannot be read: permission denied',
  EISDIR: 'is a directory',
};

export function fileFailure(file: string, error: unknown): Failure {
  const problem = FILE_PROBLEMS[codeOf(error) ?? ''] ?? `cannot be read: ${messageOf(error)}`;
  return new Failure(`the path "${file}" ${problem}`, { cause: error });
}

function withFileFailure<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw fileFailure(file, error);
  }
}

/** The files that a path, directory or glob stands for, named as the user would name them. */
export async function expandPath(pattern: string, options: ExpandOptions): Promise<string[]> {
  const files: string[] = [];
  for (const match of await matchesOf(pattern, options.cwd)) {
    const entry = withFileFailure(match, () => statSync(path.resolve(options.cwd, match)));
    files.push(...(entry.isDirectory() ? filesIn(match, options) : [match]));
  }
  if (files.length === 0 && !options.mayBeEmpty) {
    throw new Failure(`"${pattern}" holds no ${options.extensions.join(', ')} file`, {
      hint: options.recursive
        ? undefined
        : 'only its top level is searched, unless -f goes with -R',
    });
  }
  return files;
}

async function matchesOf(pattern: string, cwd: string): Promise<string[]> {
  if (!/[*?[]/.test(pattern) || existsSync(path.resolve(cwd, pattern))) return [pattern];
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern.replaceAll(path.sep, '/'), {
    cwd,
    absolute: path.isAbsolute(pattern),
    onlyFiles: false,
    expandDirectories: false,
  });
  if (matches.length === 0) throw new Failure(`no file matches "${pattern}"`);
  return matches.sort(compareText);
}

function filesIn(directory: string, options: ExpandOptions): string[] {
  const entries = withFileFailure(directory, () =>
    readdirSync(path.resolve(options.cwd, directory), { withFileTypes: true }),
  );
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
    const file = path.join(directory, entry.name);
    if (entry.isDirectory()) {
      if (options.recursive && !options.skips?.(entry.name)) files.push(...filesIn(file, options));
    } else if (options.extensions.some((extension) => entry.name.endsWith(extension))) {
      files.push(file);
    }
  }
  return files;
}
