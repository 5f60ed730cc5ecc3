// The input decoder: bytes to keys, mouse events and pastes.
import { StringDecoder } from 'node:string_decoder';
import type { PasteInput } from './events.ts';
import { readToken, type TerminalEvent } from './tokens.ts';

/** How long Esc, or Alt with a key, may yet turn out to be the start of a sequence. */
export const ESCAPE_WAIT_MS = 30;
/** How long the rest of what is plainly a sequence may take over a slow link. */
export const SEQUENCE_WAIT_MS = 2000;
const MAX_SEQUENCE_LENGTH = 4096;
// No person types these, so they are the rest of a sequence even when they come late.
const LATE_SEQUENCE = /^\x1b\[(?:200~|<\d+;)/;
const CTRL_C = /^(?:\x03|\x1b\[99;5u|\x1b\[27;5;99~)$/;

/** Turns a terminal's bytes, split anywhere, into events. It keeps no clock: call `expire` after `wait` has passed. */
export class Decoder {
  readonly #utf8 = new StringDecoder('utf8');
  #unread = '';
  #expired = '';
  #paste: PasteBuffer | undefined;

  /** The milliseconds of silence after which what is held back should be decoded as it is, if anything is. */
  get wait(): number | undefined {
    if (this.#paste) return this.#paste.isStalled ? undefined : SEQUENCE_WAIT_MS;
    if (this.#unread === '') return undefined;
    return this.#unread.length > 2 ? SEQUENCE_WAIT_MS : ESCAPE_WAIT_MS;
  }

  feed(bytes: Uint8Array): TerminalEvent[] {
    const text = this.#utf8.write(bytes);
    // A paste never times out, since its late half would be taken for keys. Ctrl+C gets out of one that lost its end.
    if (this.#paste?.isStalled && CTRL_C.test(text)) return this.#endPaste();
    this.#unread += LATE_SEQUENCE.test(this.#expired + text) ? this.#expired + text : text;
    this.#expired = '';
    if (this.#paste) this.#paste.isStalled = false;
    return this.#read(false);
  }

  expire(): TerminalEvent[] {
    if (this.#paste) this.#paste.isStalled = true;
    this.#expired = this.#unread;
    return this.#read(true);
  }

  #read(isFinal: boolean): TerminalEvent[] {
    const events: TerminalEvent[] = [];
    while (this.#unread !== '') {
      if (this.#paste) {
        const rest = this.#paste.add(this.#unread);
        this.#unread = rest ?? '';
        if (rest !== undefined) events.push(...this.#endPaste());
        continue;
      }
      const token = readToken(this.#unread, isFinal || this.#unread.length > MAX_SEQUENCE_LENGTH);
      if (!token) break;
      this.#unread = this.#unread.slice(token.length);
      if (token.event?.type === 'paste-start') this.#paste = new PasteBuffer();
      else if (token.event) events.push(token.event);
    }
    return events;
  }

  #endPaste(): TerminalEvent[] {
    const events = this.#paste ? [this.#paste.toInput()] : [];
    this.#paste = undefined;
    return events;
  }
}

const PASTE_END = '\x1b[201~';
// With extended keys on, tmux sends a paste's line ends and tabs as Ctrl+J, Ctrl+M and Ctrl+I.
const ENCODED_CONTROL = /\x1b\[(?:27;5;(10[569])~|(10[569]);5u)/g;

/** Gathers a bracketed paste, looking at each character once. */
class PasteBuffer {
  /** Nothing has come for a long time, so the end marker may be lost. */
  isStalled = false;
  readonly #pieces: string[] = [];
  /** Held back because the end marker may start in it. */
  #tail = '';

  /** Returns what follows the paste, once it has ended. */
  add(text: string): string | undefined {
    const unread = this.#tail + text;
    const end = unread.indexOf(PASTE_END);
    const taken = end === -1 ? Math.max(0, unread.length - PASTE_END.length) : end;
    this.#pieces.push(unread.slice(0, taken));
    this.#tail = end === -1 ? unread.slice(taken) : '';
    return end === -1 ? undefined : unread.slice(end + PASTE_END.length);
  }

  toInput(): PasteInput {
    const text = (this.#pieces.join('') + this.#tail)
      .replace(ENCODED_CONTROL, (_, xterm, csiU) => String.fromCharCode(Number(xterm ?? csiU) & 0x1f))
      .replace(/\r\n?/g, '\n');
    return { type: 'paste', text };
  }
}
