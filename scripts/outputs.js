// Runs the console blocks of the pages that are named, or of all, and writes in what they print.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { blocksIn, PAGES, readPage, replay } from '../test/support/manual.js';
import { ROOT } from '../test/support/run.js';

async function refreshed({ text, cwd }) {
  let result = text;
  for (const { source, margin, body } of blocksIn(text, 'console')) {
    const block = `\`\`\`console\n${await replay(body, cwd)}\`\`\``;
    result = result.replace(source, () => block.replaceAll(/^(?=.)/gm, margin));
  }
  return result;
}

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : PAGES) {
  try {
    const page = readPage(name);
    const text = await refreshed(page);
    if (text === page.text) continue;
    writeFileSync(path.join(ROOT, name), text);
    console.log(`updated ${name}`);
  } catch (error) {
    console.error(`error: ${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
