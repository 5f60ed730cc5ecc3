// Completion in the editor: finding the `/command` or `@file` at the caret, and replacing it.
import { CHIP_MARK, fromText } from './content.ts';
import { type Draft, type Editor, replace } from './editor.ts';
import { lineStart } from './motions.ts';

/** A `/command` or an `@file` that is being typed: the offsets `from` its sigil up `to` its end. */
export interface Token {
  readonly kind: 'command' | 'file';
  readonly from: number;
  readonly to: number;
  /** What stands between the sigil and the caret, without a quote. */
  readonly query: string;
}

const MAX_TOKEN_LENGTH = 1024;
const COMMAND = /(?<=^|\s)\/([^\s/]*)$/;
const FILE = /(?<=^|\s)@(?:"([^"]*)|([^\s"]*))$/;

export function tokenAt({ text, caret }: Draft): Token | undefined {
  const start = Math.max(lineStart(text, caret), caret - MAX_TOKEN_LENGTH);
  const before = text.slice(start, caret);
  // In a shell command a slash starts a path.
  const command = text.startsWith('!') ? null : COMMAND.exec(before);
  const match = command ?? FILE.exec(before);
  if (!match || match[0].includes(CHIP_MARK)) return undefined;
  const rest = new RegExp(`^[^\\s${CHIP_MARK}]*`).exec(text.slice(caret))?.[0] ?? '';
  const query = match[1] ?? match[2] ?? '';
  return { kind: command ? 'command' : 'file', from: start + match.index, to: caret + rest.length, query };
}

/** Writes a name in place of the token. A folder is left open, so that completion goes on inside it. */
export function complete(editor: Editor, { kind, from, to }: Token, name: string): Editor {
  const isFolder = kind === 'file' && name.endsWith('/');
  const quote = /\s/.test(name) ? '"' : '';
  const start = kind === 'command' ? `/${name}` : `@${quote}${name}`;
  if (isFolder) return replace(editor, from, to, fromText(start));
  const end = editor.text[to] === ' ' ? to + 1 : to;
  return replace(editor, from, end, fromText(`${start}${kind === 'file' ? quote : ''} `));
}
