import { StringDecoder } from 'node:string_decoder';
import { Paste } from './decode-paste.ts';
import { type Decoded, readToken } from './decode-sequence.ts';

/** How long Esc, or Alt with a key, may yet turn out to be the start of a sequence. */
export const ESCAPE_WAIT_MS = 30;
/** How long the rest of what is plainly a sequence may take over a slow link. */
export const SEQUENCE_WAIT_MS = 2000;
const LONGEST_SEQUENCE = 4096;
// No person types these, so they are the rest of a sequence even when they come late.
const LATE_SEQUENCE = /^\x1b\[(?:200~|<\d+;)/;
const CTRL_C = /^(?:\x03|\x1b\[99;5u|\x1b\[27;5;99~)$/;

/** Turns a terminal's bytes, split anywhere, into events. It keeps no clock: call `expire` after `wait` has passed. */
export class Decoder {
  readonly #utf8 = new StringDecoder('utf8');
  #unread = '';
  #expired = '';
  #paste: Paste | undefined;
  #isPasteStalled = false;

  /** The milliseconds of silence after which what is held back should be settled, if anything is. */
  get wait(): number | undefined {
    if (this.#paste) return this.#isPasteStalled ? undefined : SEQUENCE_WAIT_MS;
    if (this.#unread === '') return undefined;
    return this.#unread.length > 2 ? SEQUENCE_WAIT_MS : ESCAPE_WAIT_MS;
  }

  feed(bytes: Uint8Array): Decoded[] {
    const text = this.#utf8.write(bytes);
    // A paste never times out, since its late half would be taken for keys. Ctrl+C gets out of one that lost its end.
    if (this.#isPasteStalled && CTRL_C.test(text)) return this.#endPaste();
    this.#unread += LATE_SEQUENCE.test(this.#expired + text) ? this.#expired + text : text;
    this.#expired = '';
    this.#isPasteStalled = false;
    return this.#read(false);
  }

  expire(): Decoded[] {
    this.#isPasteStalled = this.#paste !== undefined;
    this.#expired = this.#unread;
    return this.#read(true);
  }

  #read(isFinal: boolean): Decoded[] {
    const events: Decoded[] = [];
    while (this.#unread !== '') {
      if (this.#paste) {
        const rest = this.#paste.add(this.#unread);
        this.#unread = rest ?? '';
        if (rest !== undefined) events.push(...this.#endPaste());
        continue;
      }
      const token = readToken(this.#unread, isFinal || this.#unread.length > LONGEST_SEQUENCE);
      if (!token) break;
      this.#unread = this.#unread.slice(token.length);
      if (token.event?.type === 'paste-start') this.#paste = new Paste();
      else if (token.event) events.push(token.event);
    }
    return events;
  }

  #endPaste(): Decoded[] {
    const events = this.#paste ? [this.#paste.toInput()] : [];
    this.#paste = undefined;
    this.#isPasteStalled = false;
    return events;
  }
}
