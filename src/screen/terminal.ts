import type { Decoded } from './input/decode-sequence.ts';
import type { Input } from './input/events.ts';
import type { Frame, Size } from './rows.ts';
import { Keyboard } from './terminal/keyboard.ts';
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
  readonly #keyboard = new Keyboard((events) => this.#receive(events));
  #state: 'stopped' | 'ours' | 'lent' = 'stopped';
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
      onContinue: () => this.#retake(),
      onResize: () => this.#resize(),
      onExit: () => this.stop(),
    });
    this.#take(sequences.marginsQuery(process.env));
  }

  /** Draws now, unless the terminal is behind or lent out: then only the newest frame is made, once it is back. */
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
    if (this.#state === 'ours') this.#output.write(sequence);
  }

  get hasMouse(): boolean {
    return this.#hasMouse;
  }

  /** For when something else has written to the screen. */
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

  /** Lends the terminal, as it was found, until `run` settles. */
  async handOff<Value>(run: () => Promise<Value>): Promise<Value> {
    if (this.#state !== 'ours') return run();
    this.#release('lent');
    try {
      return await run();
    } finally {
      this.#takeBack();
    }
  }

  suspend(): void {
    const wasOurs = this.#state === 'ours';
    if (wasOurs) this.#release('lent');
    stopJob();
    if (wasOurs) this.#takeBack();
  }

  stop(): void {
    this.#unwatch?.();
    this.#release('stopped');
  }

  #take(query = ''): void {
    this.#state = 'ours';
    this.#keyboard.open();
    this.write(sequences.ENTER + query);
    if (this.#hasMouse) this.write(sequences.MOUSE.on);
    if (this.#title !== undefined) this.write(sequences.titleSequence(this.#title));
    this.#writer.reset();
    this.#paint();
  }

  #release(state: 'stopped' | 'lent'): void {
    const wasOurs = this.#state === 'ours';
    this.#state = state;
    if (!wasOurs) return;
    this.#output.write(sequences.LEAVE);
    this.#output.flush();
    this.#keyboard.close();
  }

  #takeBack(): void {
    if (this.#state !== 'lent') return;
    refreshSize();
    this.#take();
  }

  /** SIGSTOP gives no warning, and the shell has had the terminal since. */
  #retake(): void {
    if (this.#state !== 'ours') return;
    this.#release('lent');
    this.#takeBack();
  }

  #paint(makeFrame = this.#makeFrame): void {
    if (this.#state !== 'ours' || !makeFrame || this.#output.isBackedUp) return;
    this.write(this.#writer.render(makeFrame()));
  }

  #resize(): void {
    // Even at the size of the last frame: the terminal may have been smaller in between, and cut what it showed.
    this.#writer.reset();
    this.#handlers?.onResize();
  }

  #receive(events: readonly Decoded[]): void {
    for (const event of events) {
      if (event.type === 'mode' && event.mode === sequences.MARGINS_MODE) this.#writer.hasMargins = event.isSupported;
    }
    const inputs = events.filter((event) => event.type !== 'mode');
    if (inputs.length > 0) this.#handlers?.onInput(inputs);
  }

  #end(signal: EndingSignal): void {
    const isForBorrower = this.#state === 'lent' && (signal === 'SIGINT' || signal === 'SIGQUIT');
    if (isForBorrower) return;
    this.stop();
    this.#handlers?.onEnd(signal);
  }
}
