import { directoryWith } from './run.js';

/** An editor that runs the next shell script each time it is opened, with the file as $1. */
export function scriptedEditor(...scripts) {
  const branches = scripts.map((script, index) => `${index}) ${script};;`).join('\n');
  const folder = directoryWith({
    turn: '0',
    'editor.sh': `turn=$(cat "$TMPDIR/turn"); echo $((turn + 1)) > "$TMPDIR/turn"\ncase $turn in\n${branches}\nesac\n`,
  });
  return { KUBE_EDITOR: `sh ${folder}/editor.sh`, TMPDIR: folder, PATH: process.env.PATH };
}

export const replacing = (from, to, file = '"$1"') => `sed -i.old 's/${from}/${to}/' ${file}`;
