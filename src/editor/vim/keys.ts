// Vim mode's entry point: what a key does in each mode.
import type { KeyInput } from '../../screen/input/events.ts';
import type { Editor } from '../editor.ts';
import { edit } from '../keys.ts';
import { left, lineEnd, lineStart } from '../motions.ts';
import { redo, runCommand, selectionOf } from './commands.ts';
import { leaveInsert } from './insert.ts';
import type { Vim, VimEditor } from './state.ts';
import { type Command, parseCommand } from './state.ts';

export interface VimKeyResult extends VimEditor {
  /** A key that is left for the composer: the one that was pressed, or the one that it stands for. */
  readonly passed?: KeyInput;
}

export const INSERTING: Vim = { mode: 'insert', pending: '' };

// biome-ignore format: a table
const KEY_ALIASES: Readonly<Record<string, string>> = {
  left: 'h', backspace: 'h', right: 'l', space: 'l', up: 'k', down: 'j', home: '0', end: '$', delete: 'x',
};

/** Handles a key. Insert mode passes on all but Esc, and the others all keys that Vim has no use for. */
export function pressVim(before: VimEditor, key: KeyInput, width: number): VimKeyResult {
  if (before.vim.mode === 'insert') return key.name === 'escape' ? leaveInsert(before) : { ...before, passed: key };
  // With no text, what starts a command or a file's name can only be meant as that.
  if (before.editor.text === '' && !before.vim.pending && /^[/!@]$/.test(key.name))
    return { vim: { ...before.vim, ...INSERTING }, editor: before.editor, passed: key };
  const pressed = pressNormal({ ...before, editor: clampCaret(before.editor) }, key, width);
  return pressed.vim.mode === 'insert' ? pressed : { ...pressed, editor: clampCaret(pressed.editor) };
}

export function modeName(state: VimEditor): string {
  if (!selectionOf(state)) return state.vim.mode.toUpperCase();
  return state.vim.visual?.isLines ? 'VISUAL LINE' : 'VISUAL';
}

function pressNormal({ vim, editor }: VimEditor, key: KeyInput, width: number): VimKeyResult {
  const isVisual = selectionOf({ vim, editor }) !== undefined;
  const state = { vim: { ...vim, pending: '', visual: isVisual ? vim.visual : undefined }, editor };
  const character = /[fFtTr]$/.test(vim.pending) ? key.text : (KEY_ALIASES[key.name] ?? key.text);
  if (character === undefined) {
    const calm = { vim: { ...state.vim, visual: undefined }, editor };
    if (key.name === 'escape' && (vim.pending || isVisual)) return calm;
    return (key.name === 'ctrl+r' && redo(calm)) || { ...calm, passed: key };
  }
  const pending = vim.pending + character;
  const command = parseCommand(pending, isVisual);
  if (!command) return { editor, vim: { ...state.vim, pending } };
  return !command.operator && /^[jk]$/.test(command.keys)
    ? moveVertically(state, command, width)
    : runCommand(state, command);
}

/** Moves by rows as they are drawn, since a message is mostly one long line, and past the edge through the history. */
function moveVertically({ vim, editor }: VimEditor, { keys, count }: Command, width: number): VimKeyResult {
  const key = { type: 'key', name: keys === 'k' ? 'up' : 'down' } as const;
  let [moved, before] = [editor, -1];
  for (let rows = count ?? 1; rows > 0 && moved.caret !== before; rows--)
    [moved, before] = [edit(moved, key, width) ?? moved, moved.caret];
  return { vim, editor: moved, passed: moved === editor && !count && !vim.visual ? key : undefined };
}

/** Keeps the caret on a character: outside insert mode it is never after a line's last. */
function clampCaret(editor: Editor): Editor {
  const { text, caret } = editor;
  const isPast = caret === lineEnd(text, caret) && caret > lineStart(text, caret);
  return isPast ? { ...editor, caret: left(text, caret) } : editor;
}
