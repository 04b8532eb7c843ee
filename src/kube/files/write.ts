// Writes a file atomically.
import writeFileAtomic from 'write-file-atomic';
import { codeOf, Failure, messageOf } from '../../base/errors.ts';

const PROBLEMS: Record<string, string> = {
  ENOENT: 'its directory does not exist',
  EISDIR: 'it is a directory',
  EACCES: 'permission denied',
};

/** Replaces a file in one step. Without a mode, an existing file keeps its own. */
export async function replaceFile(
  file: string,
  content: string | Buffer,
  mode?: number,
): Promise<void> {
  try {
    await writeFileAtomic(file, content, { mode });
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)}`);
  }
}

export const OWNER_ONLY = 0o600;
