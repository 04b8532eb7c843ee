// Holds the screen's state, and draws a frame when that or the data changes.
import type { Keystroke } from '../../terminal/ink/keys.ts';
import { sizeOf, type OutputStream } from '../../terminal/terminal.ts';
import { frameOf } from './frame.ts';
import { react, type Reaction, type ScreenState } from './state.ts';
import type { Dashboard } from './tab.ts';

// Watch events are not drawn one by one, so that a storm of them cannot starve the keys.
const REFRESH = 250;

/** Outside React, because keys can arrive faster than it renders, and each must see the last. */
export class ScreenStore {
  private readonly dashboard: Dashboard;
  private readonly output: OutputStream;
  private state: ScreenState;
  private frame: ReturnType<typeof frameOf>;
  private onChange = () => {};

  constructor(dashboard: Dashboard, state: ScreenState, output: OutputStream) {
    this.dashboard = dashboard;
    this.state = state;
    this.output = output;
    this.frame = this.draw();
  }

  readonly lines = () => this.frame.lines;

  readonly subscribe = (onChange: () => void) => {
    this.onChange = onChange;
    const timer = setInterval(this.refresh, REFRESH);
    this.output.on('resize', this.refresh);
    return () => {
      clearInterval(timer);
      this.output.off('resize', this.refresh);
    };
  };

  /** Stops at the first key that asks for something, and gives that. */
  press(strokes: Keystroke[]): Required<Reaction> | undefined {
    for (const stroke of strokes) {
      const { state, request } = react(this.state, stroke, this.dashboard, this.frame.extent);
      this.state = state;
      if (request) return { state, request };
      // The next key may act on the page that this one has opened.
      if (state.pages.length > 0) this.refresh();
    }
    this.refresh();
    return undefined;
  }

  private readonly refresh = (): void => {
    const next = this.draw();
    if (JSON.stringify(next) === JSON.stringify(this.frame)) return;
    this.frame = next;
    this.onChange();
  };

  private draw() {
    return frameOf(this.state, this.dashboard, sizeOf(this.output));
  }
}
