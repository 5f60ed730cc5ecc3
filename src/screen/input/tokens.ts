// The input tokenizer: reads one character or escape sequence.

import type { Input, MouseInput } from './events.ts';
import { ALT, characterKey, sequenceKey } from './keys.ts';

/** The terminal's answer to whether it has a private mode. */
export interface ModeReport {
  readonly type: 'mode';
  readonly mode: number;
  readonly isSupported: boolean;
}

export type TerminalEvent = Input | ModeReport;

/** What some text starts with. A sequence that means nothing to Mullion has a length and no event. */
export interface Token {
  readonly length: number;
  readonly event?: TerminalEvent | { readonly type: 'paste-start' };
}

const ESC = '\x1b';
const CSI = /^\x1b\[([0-?]*[ -/]*)([@-~])/;
const SS3 = /^\x1bO([\d;]*)([@-~])/;
const ALT_ARROW = /^\x1b\x1b[[O]([A-D])/;
// Replies that are strings, and the mouse reports of a terminal without the SGR form.
const IGNORED = /^\x1b(?:(?:\]\d|P[\d>!]|_G)[^\x00-\x1f]*(?:\x07|\x1b\\)|\[M[^\x1b]{3})/;
const UNFINISHED =
  /^\x1b(?:\x1b[[O]?|\[[0-?]*[ -/]*|\[M[^\x1b]{0,2}|O[\d;]*|[\]P_]|(?:\]\d|P[\d>!]|_G)[^\x00-\x1f]*\x1b?)?$/;
const BROKEN_OFF = /^\x1b\[[0-?]+[ -/]*/;

/** Reads the first token. Returns nothing for what may start a longer sequence, unless no more is coming. */
export function readToken(text: string, isFinal: boolean): Token | undefined {
  if (text[0] !== ESC) return readCharacter(text, 0);
  if (UNFINISHED.test(text)) {
    if (!isFinal) return undefined;
    if (text.length > 2 && text[1] !== ESC) return { length: text.length };
  }
  return readSequence(text) ?? readAltKey(text);
}

function readSequence(text: string): Token | undefined {
  const ignored = IGNORED.exec(text);
  if (ignored) return { length: ignored[0].length };
  const arrow = ALT_ARROW.exec(text);
  if (arrow) return { length: arrow[0].length, event: sequenceKey(`1;${ALT + 1}`, arrow[1] ?? '') };
  const [sequence, parameters = '', final = ''] = CSI.exec(text) ?? SS3.exec(text) ?? BROKEN_OFF.exec(text) ?? [];
  return sequence ? { length: sequence.length, event: interpret(parameters, final) } : undefined;
}

function readAltKey(text: string): Token {
  if (text.length === 1 || text[1] === ESC) return readCharacter(ESC, 0);
  const { length, event } = readCharacter(text.slice(1), ALT);
  return { length: length + 1, event };
}

function readCharacter(text: string, modifiers: number): Token {
  const code = text.codePointAt(0) ?? 0;
  return { length: code > 0xffff ? 2 : 1, event: characterKey(code, modifiers) };
}

function interpret(parameters: string, final: string): Token['event'] {
  const body = parameters + final;
  if (body === '200~') return { type: 'paste-start' };
  if (body === 'I' || body === 'O') return { type: 'focus', focused: body === 'I' };
  const [, mode, state] = /^\?(\d+);(\d)\$y$/.exec(body) ?? [];
  if (mode) return { type: 'mode', mode: Number(mode), isSupported: state === '1' || state === '2' };
  return body.startsWith('<') ? mouseInput(body) : sequenceKey(parameters, final);
}

const MOUSE_MODIFIERS = 4 | 8 | 16;
const MOUSE_ACTIONS: Readonly<Record<string, MouseInput['action']>> = {
  '0M': 'press',
  '0m': 'release',
  '32M': 'drag',
  '64M': 'wheel-up',
  '65M': 'wheel-down',
};

function mouseInput(body: string): MouseInput | undefined {
  const [, button, column, line, final] = /^<(\d+);(\d{1,5});(\d{1,5})([Mm])$/.exec(body) ?? [];
  const action = MOUSE_ACTIONS[`${Number(button) & ~MOUSE_MODIFIERS}${final}`];
  return action && { type: 'mouse', action, x: Math.max(0, Number(column) - 1), y: Math.max(0, Number(line) - 1) };
}
