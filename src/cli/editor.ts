// Opens text in the user's editor, through a temporary file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Failure } from '../base/errors.ts';
import { readFile } from '../kube/files/inputs.ts';
import { MAX_MANIFEST_BYTES } from '../base/limits.ts';
import type { Session } from './session.ts';

async function runEditor(
  file: string,
  { context: { env, cwd, platform } }: Session,
): Promise<void> {
  const isWindows = platform === 'win32';
  const editor = env.KUBE_EDITOR || env.EDITOR || (isWindows ? 'notepad' : 'vi');
  // EDITOR may hold flags, so a shell runs it. The path goes in a variable, unparsed.
  const command = `${editor} "${isWindows ? '%KARMADA_EDITED%' : '$KARMADA_EDITED'}"`;
  const child = spawn(command, {
    shell: true,
    stdio: 'inherit',
    cwd,
    env: { ...env, KARMADA_EDITED: file },
  });
  const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  if (code !== 0) {
    throw new Failure(`the editor "${editor}" ended with ${signal ?? `status ${code}`}`, {
      hint: 'KUBE_EDITOR or EDITOR names the editor',
    });
  }
}

/** Gives `work` a function that opens an editor. Unless the work succeeds, the file stays, and the user is told where. */
export async function withEditor<T>(
  name: string,
  session: Session,
  work: (open: (text: string) => Promise<string>) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(
    path.join(session.context.env.TMPDIR || tmpdir(), 'kubectl-karmada-'),
  );
  const file = path.join(folder, name);
  let isKept = false;
  const open = async (text: string) => {
    await writeFile(file, text);
    isKept = true;
    await runEditor(file, session);
    session.host.signal.throwIfAborted();
    return (await readFile(file, session.host, MAX_MANIFEST_BYTES)).text;
  };
  try {
    const result = await work(open);
    isKept = false;
    return result;
  } finally {
    if (isKept) session.printer.note(`Your edit is kept in ${file}`);
    else await rm(folder, { recursive: true });
  }
}
