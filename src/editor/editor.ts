// The text editor's state and its edits, with undo and a kill ring. Every function is pure.

import { type Content, concat, fromPaste, fromText, NO_CONTENT, slice } from './content.ts';
import { left, lineEnd, type Motion, right } from './motions.ts';

export interface Draft extends Content {
  /** An offset into `text`. */
  readonly caret: number;
}

export interface Editor extends Draft {
  /** Oldest first. */
  readonly undos: readonly Draft[];
  /** Newest first. */
  readonly kills: readonly Content[];
  /** What the last key did, where the next one can carry it on. */
  readonly lastAction?:
    | { readonly kind: 'typing' | 'erasing' | 'killing' }
    | { readonly kind: 'folding'; readonly from: number; readonly text: string }
    | { readonly kind: 'yanking'; readonly from: number; readonly index: number }
    | { readonly kind: 'moving-vertically'; readonly column: number };
}

const MAX_UNDO_STEPS = 200;
const KILL_RING_SIZE = 16;

export const EMPTY_EDITOR: Editor = { ...NO_CONTENT, caret: 0, undos: [], kills: [] };

export const draftOf = ({ text, chips, caret }: Draft): Draft => ({ text, chips, caret });

export const moveTo = (editor: Editor, caret: number): Editor => ({ ...editor, caret, lastAction: undefined });

/** Replaces a range as one step for undo, and leaves the caret after the new content. */
export function replace(editor: Editor, from: number, to: number, content: Content): Editor {
  if (from === to && content.text === '') return editor;
  return {
    ...concat(slice(editor, 0, from), content, slice(editor, to)),
    caret: from + content.text.length,
    undos: [...editor.undos.slice(1 - MAX_UNDO_STEPS), draftOf(editor)],
    kills: editor.kills,
  };
}

export const insert = (editor: Editor, content: Content): Editor =>
  replace(editor, editor.caret, editor.caret, content);

export const replaceAll = (editor: Editor, content: Content): Editor => replace(editor, 0, editor.text.length, content);

/** Inserts a paste. A large one is folded into a chip, which the same paste again, straight after, opens. */
export function paste(editor: Editor, text: string): Editor {
  const { lastAction, caret } = editor;
  const whole = fromText(text);
  if (lastAction?.kind === 'folding' && lastAction.text === text) return replace(editor, lastAction.from, caret, whole);
  const folded = fromPaste(text);
  const pasted = insert(editor, folded);
  return folded.text === whole.text ? pasted : { ...pasted, lastAction: { kind: 'folding', from: caret, text } };
}

/** Inserts typed text, which is undone a word at a time. */
export function type(editor: Editor, content: Content): Editor {
  const continues = editor.lastAction?.kind === 'typing' && content.text !== ' ';
  const typed = insert(editor, content);
  return { ...typed, undos: continues ? editor.undos : typed.undos, lastAction: { kind: 'typing' } };
}

export function erase(editor: Editor, motion: Motion): Editor {
  const erased = replace(editor, ...motionRange(editor, motion), NO_CONTENT);
  if (erased === editor) return editor;
  const continues = editor.lastAction?.kind === 'erasing';
  return { ...erased, undos: continues ? editor.undos : erased.undos, lastAction: { kind: 'erasing' } };
}

/** Cuts text to the kill ring. Kills in a row gather into one entry. */
export function kill(editor: Editor, motion: Motion): Editor {
  const [from, to] = motionRange(editor, motion);
  if (from === to) return editor;
  const [gathered = NO_CONTENT, ...older] =
    editor.lastAction?.kind === 'killing' ? editor.kills : [NO_CONTENT, ...editor.kills];
  const cut = slice(editor, from, to);
  const entry = from < editor.caret ? concat(cut, gathered) : concat(gathered, cut);
  const kills = [entry, ...older].slice(0, KILL_RING_SIZE);
  return { ...replace(editor, from, to, NO_CONTENT), kills, lastAction: { kind: 'killing' } };
}

function motionRange({ text, caret }: Editor, motion: Motion): [from: number, to: number] {
  const target = motion(text, caret);
  return target < caret ? [target, caret] : [caret, target];
}

export const yank = (editor: Editor): Editor => yankEntry(editor, editor.caret, 0);

/** Straight after a yank, swaps what it brought for the kill before. */
export const yankOlder = (editor: Editor): Editor =>
  editor.lastAction?.kind === 'yanking'
    ? yankEntry(editor, editor.lastAction.from, (editor.lastAction.index + 1) % editor.kills.length)
    : editor;

function yankEntry(editor: Editor, from: number, index: number): Editor {
  const entry = editor.kills[index];
  return entry
    ? { ...replace(editor, from, editor.caret, entry), lastAction: { kind: 'yanking', from, index } }
    : editor;
}

/** Swaps the graphemes around the caret, or the last two at the end of a line. */
export function transpose(editor: Editor): Editor {
  const { text, caret } = editor;
  const middle = caret === lineEnd(text, caret) ? left(text, caret) : caret;
  if (middle === 0) return editor;
  const [from, to] = [left(text, middle), right(text, middle)];
  return replace(editor, from, to, concat(slice(editor, middle, to), slice(editor, from, middle)));
}

export function undo(editor: Editor): Editor {
  const before = editor.undos.at(-1);
  return before ? { ...before, undos: editor.undos.slice(0, -1), kills: editor.kills } : editor;
}

/**
 * A message that no server has confirmed. The server takes an id once, so the same message can be sent again after any
 * break.
 */
export interface OutboxMessage {
  readonly id: string;
  readonly content: Content;
  /** The id of the gate that was on the screen when the user began to write it. */
  readonly seenGate?: string | null;
}

/** What the user has written to one session and that session has not yet accepted. */
export interface UnsentMessages {
  readonly drafts: readonly Draft[];
  readonly outbox: readonly OutboxMessage[];
}
