// The render loop: input in, frames out.

import type { Input } from '../screen/input/events.ts';
import type { Frame } from '../screen/rows.ts';
import type { Terminal } from '../screen/terminal.ts';
import type { Tone } from '../session/items.ts';
import { log } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { printable } from '../text/printable.ts';
import type { Attention } from './attention/attention.ts';
import type { Transients } from './frame/bottom-line.tsx';
import type { FrameUi } from './frame/frame.ts';
import { drawScreen, updateScreen } from './frame/frame.ts';
import { type Drawing, type Region, withEcho } from './frame/region.ts';
import type { Keyboard } from './input/keyboard.ts';
import { Mouse } from './input/mouse.ts';

const TOAST_MS: Readonly<Record<Tone, number>> = { info: 3000, warning: 10_000, error: 10_000 };

/** The rest of the screen follows an echo this much later, which leaves the processor to the terminal meanwhile. */
const AFTER_ECHO_MS = 10;

type DisplayUi = FrameUi & { readonly terminal: Terminal; readonly attention: Attention };

/** The loop between the terminal and the client: input in, frames out. An idle screen costs nothing. */
export class Display {
  private readonly mouse = new Mouse();
  private toasted: Transients['toast'];
  private toastTimer: NodeJS.Timeout | undefined;
  private tick: NodeJS.Timeout | undefined;
  private drawn: Drawing = { regions: [] };
  private readonly afterFrameTasks: (() => void)[] = [];
  private afterEcho: NodeJS.Timeout | undefined;
  private soon: NodeJS.Immediate | undefined;

  constructor(
    private readonly ui: DisplayUi,
    private readonly keyboard: Keyboard,
  ) {}

  /** A key is drawn at once, without waiting for the event loop. */
  receive(inputs: readonly Input[]): void {
    const isTyping = !this.keyboard.isArmed && inputs.every((input) => input.type === 'key' && input.text);
    for (const input of inputs) {
      try {
        this.route(input);
      } catch (error) {
        this.showError(error);
      }
    }
    if (!isTyping || !this.echo()) this.drawNow();
  }

  redraw(): void {
    this.soon ??= setImmediate(() => this.drawAfter(this.drawn.regions.filter(({ prepare }) => prepare)));
  }

  afterFrame(task: () => void): void {
    this.afterFrameTasks.push(task);
  }

  /** Asks for a frame this long from now, unless one is due already. */
  redrawIn(milliseconds: number): void {
    this.tick ??= setTimeout(() => {
      this.tick = undefined;
      this.redraw();
    }, milliseconds);
  }

  toast(text: string, tone: Tone): void {
    this.toasted = { text: printable(text), tone };
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => {
      this.toasted = undefined;
      this.redraw();
    }, TOAST_MS[tone]);
    this.redraw();
  }

  /** A toast is soon gone, so the error is logged too: a fault with its stack, and a refusal only for debugging. */
  showError(error: unknown): void {
    log[error instanceof Refusal ? 'debug' : 'error']('Shown to the user:', error);
    this.toast(errorText(error), 'error');
  }

  /** Lets the process end. */
  close(): void {
    clearTimeout(this.tick);
    clearTimeout(this.afterEcho);
    clearImmediate(this.soon);
    clearTimeout(this.toastTimer);
    this.ui.parts.close();
  }

  private route(input: Input): void {
    if (input.type === 'focus') {
      this.ui.attention.hasFocus = input.focused;
      return;
    }
    if (input.type !== 'mouse' || input.action === 'press') this.toasted = undefined;
    if (input.type === 'mouse') this.mouse.handle(input);
    else this.keyboard.handle(input);
  }

  /** A typed letter need not wait for the other panes to be asked for their rows. */
  private echo(): boolean {
    const drawing = withEcho(this.drawn);
    if (!drawing) return false;
    const { terminal } = this.ui;
    terminal.drawOnce({ ...terminal.size, regions: drawing.regions, cursor: drawing.cursor });
    this.afterEcho ??= setTimeout(() => this.redraw(), AFTER_ECHO_MS);
    return true;
  }

  /** One region in each turn of the event loop, so that a key never waits for all of them. */
  private drawAfter([region, ...rest]: readonly Region[]): void {
    if (region) this.soon = setImmediate(() => this.drawAfter(rest));
    else this.drawNow();
    region?.prepare?.();
  }

  private drawNow(): void {
    clearTimeout(this.afterEcho);
    this.afterEcho = undefined;
    clearImmediate(this.soon);
    this.soon = undefined;
    this.ui.terminal.draw(this.makeFrame);
    this.ui.parts.sweep();
    this.ui.attention.markSeen();
  }

  /** Three steps, so that drawing can be free of effects: update, draw, and ask for what the drawing lacked. */
  private readonly makeFrame = (): Frame => {
    const { size } = this.ui.terminal;
    updateScreen(this.ui, size);
    this.drawn = drawScreen(this.ui, size, {
      toast: this.toasted,
      isPrefixArmed: this.keyboard.isArmed,
    });
    for (const task of this.afterFrameTasks.splice(0)) task();
    for (const session of this.ui.hosts.sessions) session.fetchMissingPages();
    const { regions, cursor } = this.drawn;
    this.mouse.regions = regions;
    return { ...size, regions, cursor };
  };
}
