import type { PasteInput } from './events.ts';

const END = '\x1b[201~';
// With extended keys on, tmux sends a paste's line ends and tabs as Ctrl+J, Ctrl+M and Ctrl+I.
const ENCODED_CONTROL = /\x1b\[(?:27;5;(10[569])~|(10[569]);5u)/g;

/** Gathers a bracketed paste, looking at each character once. */
export class Paste {
  readonly #pieces: string[] = [];
  /** Held back because the end marker may start in it. */
  #tail = '';

  /** Returns what follows the paste, once it has ended. */
  add(text: string): string | undefined {
    const unread = this.#tail + text;
    const end = unread.indexOf(END);
    const taken = end === -1 ? Math.max(0, unread.length - END.length) : end;
    this.#pieces.push(unread.slice(0, taken));
    this.#tail = end === -1 ? unread.slice(taken) : '';
    return end === -1 ? undefined : unread.slice(end + END.length);
  }

  toInput(): PasteInput {
    const text = (this.#pieces.join('') + this.#tail)
      .replace(ENCODED_CONTROL, (_, xterm, csiU) => String.fromCharCode(Number(xterm ?? csiU) & 0x1f))
      .replace(/\r\n?/g, '\n');
    return { type: 'paste', text };
  }
}
