/** Something that the user can mend. It is printed without a stack. */
export class LabError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a script's work, and turns a LabError into one line and exit code 1. */
export async function runScript(work: () => Promise<void> | void): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
