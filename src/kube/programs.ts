// Finds programs as kubectl does.
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import type { Host } from './host.ts';

const WINDOWS_EXTENSIONS = '.COM;.EXE;.BAT;.CMD';

/** The programs that a name or an absolute path stands for, the one that would run first. */
export function findPrograms(
  name: string,
  { env, platform }: Pick<Host, 'env' | 'platform'>,
): string[] {
  const isPath = path.basename(name) !== name;
  const onPath = (env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, name));
  // A relative folder on PATH would let the working directory supply the program.
  const places = (isPath ? [name] : onPath).filter((file) => path.isAbsolute(file));
  if (platform !== 'win32') return places.filter(isProgram);

  const added = (env.PATHEXT || WINDOWS_EXTENSIONS).toLowerCase().split(';').filter(Boolean);
  const extensions = path.extname(name) === '' ? added : ['', ...added];
  return places.flatMap((file) => extensions.map((each) => file + each)).filter(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
