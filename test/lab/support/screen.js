// Runs `ui` on a pseudo-terminal, in a tmux server of its own, and reads what it has drawn.
import assert from 'node:assert/strict';
import path from 'node:path';
import { eventually } from './eventually.js';
import { ROOT, execute } from './plugin.js';

const BINARY = path.resolve(ROOT, process.env.TEST_BINARY || 'dist/kubectl-karmada');

export class Screen {
  /** The server ends with `ui`, or with `close`. */
  static async open({ lab, namespace }, kubeconfig = lab.kubeconfig) {
    const screen = new Screen(path.join(lab.directory, `${namespace}.tmux`), {
      PATH: process.env.PATH,
      HOME: path.join(lab.directory, 'cache'),
      KUBECONFIG: kubeconfig,
      LANG: 'C.UTF-8',
    });
    await screen.#tmux('new-session', '-d', '-x', '160', '-y', '50', BINARY, 'ui', '-n', namespace);
    return screen;
  }

  constructor(socket, env) {
    this.socket = socket;
    this.env = env;
  }

  press(...keys) {
    return this.#tmux('send-keys', ...keys);
  }

  /** Waits until each of `words` is on the screen, and gives it. */
  shows(...words) {
    return eventually(async () => {
      const text = await this.#tmux('capture-pane', '-p');
      for (const word of words) assert.ok(text.includes(word), `expected "${word}":\n${text}`);
      return text;
    });
  }

  close() {
    return this.#tmux('kill-server');
  }

  async #tmux(...args) {
    const all = ['-f', '/dev/null', '-S', this.socket, ...args];
    const { code, stdout, stderr } = await execute('tmux', all, this.env);
    assert.equal(code, 0, `tmux ${args[0]}: ${stderr}`);
    return stdout;
  }
}
