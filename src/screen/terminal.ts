// The terminal: its modes, input and output, and restoring it on exit, suspend and handoff.

import type { Input } from './input/events.ts';
import type { TerminalEvent } from './input/tokens.ts';
import type { Frame, Size } from './rows.ts';
import { InputReader } from './terminal/input-reader.ts';
import { Output } from './terminal/output.ts';
import * as sequences from './terminal/sequences.ts';
import { type EndingSignal, refreshSize, stopJob, watchProcess } from './terminal/signals.ts';
import { Writer } from './writer.ts';

export interface TerminalOptions {
  readonly mouse: boolean;
  /** By default, whether `NO_COLOR` is unset. */
  readonly color?: boolean;
}

export interface TerminalHandlers {
  onInput(inputs: Input[]): void;
  onResize(): void;
  /** Called once, with the terminal already restored. Ending the process is up to the handler. */
  onEnd(signal: EndingSignal): void;
}

const SIZE_IF_UNKNOWN: Size = { width: 80, height: 24 };

/** The user's terminal, from `start` to `stop`. However the process ends, it is left as it was found. */
export class Terminal {
  readonly #writer: Writer;
  readonly #output = new Output(() => this.#paint());
  readonly #input = new InputReader((events) => this.#receive(events));
  #state: 'stopped' | 'active' | 'released' = 'stopped';
  #handlers: TerminalHandlers | undefined;
  #unwatch: (() => void) | undefined;
  #makeFrame: (() => Frame) | undefined;
  #hasMouse: boolean;
  #title: string | undefined;

  constructor({ mouse, color = !process.env.NO_COLOR }: TerminalOptions) {
    this.#hasMouse = mouse;
    this.#writer = new Writer({ color });
  }

  get size(): Size {
    const { columns, rows } = process.stdout;
    return columns > 0 && rows > 0 ? { width: columns, height: rows } : SIZE_IF_UNKNOWN;
  }

  start(handlers: TerminalHandlers): void {
    this.#handlers = handlers;
    this.#unwatch = watchProcess({
      onEnd: (signal) => this.#end(signal),
      onSuspend: () => this.suspend(),
      onContinue: () => this.#resumeAfterStop(),
      onResize: () => this.#resize(),
      onExit: () => this.stop(),
    });
    this.#activate(sequences.marginsQuery(process.env));
  }

  /** Draws now, unless the terminal is behind or released: then only the newest frame is made, once it is back. */
  draw(makeFrame: () => Frame): void {
    this.#makeFrame = makeFrame;
    this.#paint();
  }

  /** Draws a frame that is good for this moment only, or else drops it. */
  drawOnce(frame: Frame): void {
    this.#paint(() => frame);
  }

  /** Sends a sequence that moves no cursor and changes no cell. */
  write(sequence: string): void {
    if (this.#state === 'active') this.#output.write(sequence);
  }

  get hasMouse(): boolean {
    return this.#hasMouse;
  }

  /** Draws the whole frame again, for when something else has written to the screen. */
  repaint(): void {
    this.#writer.reset();
    this.#paint();
  }

  setMouse(on: boolean): void {
    this.#hasMouse = on;
    this.write(sequences.MOUSE[on ? 'on' : 'off']);
  }

  setTitle(text: string): void {
    if (text !== this.#title) this.write(sequences.titleSequence(text));
    this.#title = text;
  }

  notify(title: string, body: string): void {
    this.write(sequences.notificationSequence(title, body, process.env));
  }

  /** Releases the terminal to another program, as it was found, until `run` settles. */
  async handOff<Value>(run: () => Promise<Value>): Promise<Value> {
    if (this.#state !== 'active') return run();
    this.#release('released');
    try {
      return await run();
    } finally {
      this.#resume();
    }
  }

  suspend(): void {
    const wasActive = this.#state === 'active';
    if (wasActive) this.#release('released');
    stopJob();
    if (wasActive) this.#resume();
  }

  stop(): void {
    this.#unwatch?.();
    this.#release('stopped');
  }

  #activate(query = ''): void {
    this.#state = 'active';
    this.#input.open();
    this.write(sequences.ENTER + query);
    if (this.#hasMouse) this.write(sequences.MOUSE.on);
    if (this.#title !== undefined) this.write(sequences.titleSequence(this.#title));
    this.#writer.reset();
    this.#paint();
  }

  #release(state: 'stopped' | 'released'): void {
    const wasActive = this.#state === 'active';
    this.#state = state;
    if (!wasActive) return;
    this.#output.write(sequences.LEAVE);
    this.#output.flush();
    this.#input.close();
  }

  #resume(): void {
    if (this.#state !== 'released') return;
    refreshSize();
    this.#activate();
  }

  /** Sets the modes again: SIGSTOP gives no warning, and the shell has had the terminal since. */
  #resumeAfterStop(): void {
    if (this.#state !== 'active') return;
    this.#release('released');
    this.#resume();
  }

  #paint(makeFrame = this.#makeFrame): void {
    if (this.#state !== 'active' || !makeFrame || this.#output.isBackedUp) return;
    this.write(this.#writer.render(makeFrame()));
  }

  #resize(): void {
    // Even at the size of the last frame: the terminal may have been smaller in between, and cut what it showed.
    this.#writer.reset();
    this.#handlers?.onResize();
  }

  #receive(events: readonly TerminalEvent[]): void {
    for (const event of events) {
      if (event.type === 'mode' && event.mode === sequences.MARGINS_MODE) this.#writer.hasMargins = event.isSupported;
    }
    const inputs = events.filter((event) => event.type !== 'mode');
    if (inputs.length > 0) this.#handlers?.onInput(inputs);
  }

  #end(signal: EndingSignal): void {
    const isForChild = this.#state === 'released' && (signal === 'SIGINT' || signal === 'SIGQUIT');
    if (isForChild) return;
    this.stop();
    this.#handlers?.onEnd(signal);
  }
}
