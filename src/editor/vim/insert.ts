// Entering and leaving Vim's insert mode.
import { type Content, concat, fromText, NO_CONTENT, slice } from '../content.ts';
import { type Draft, draftOf, type Editor, insert, moveTo } from '../editor.ts';
import { lineEnd, lineStart, right } from '../motions.ts';
import { repeatContent, stepBack } from './edits.ts';
import type { Command, VimEditor } from './state.ts';
import { firstNonBlank } from './words.ts';

/** The editor made ready for typing, if the key is one of those that start it. */
export function prepareInsert(editor: Editor, key: string): Editor | undefined {
  const { text, caret } = editor;
  const [start, end] = [lineStart(text, caret), lineEnd(text, caret)];
  const offsets = {
    i: caret,
    a: Math.min(right(text, caret), end),
    I: firstNonBlank(text, caret),
    A: end,
    o: end,
    O: start,
  };
  const offset = Object.entries(offsets).find(([name]) => name === key)?.[1];
  if (offset === undefined) return undefined;
  if (!/o/i.test(key)) return moveTo(editor, offset);
  return moveTo(insert(moveTo(editor, offset), fromText('\n')), key === 'o' ? offset + 1 : offset);
}

/** Enters insert mode. `ready` is the editor after the command. Typing then goes on as it does without Vim. */
export function startInsert({ vim, editor }: VimEditor, ready: Editor, command: Command | undefined): VimEditor {
  const step = draftOf(editor);
  return {
    vim: { ...vim, mode: 'insert', insertion: { command, step, start: draftOf(ready) } },
    editor: { ...ready, undos: [...editor.undos, step] },
  };
}

/** Makes the command and all that was typed after it one change, for undo and for `.`. */
export function leaveInsert({ vim: { insertion, ...vim }, editor }: VimEditor): VimEditor {
  const depth = insertion ? editor.undos.indexOf(insertion.step) : -1;
  if (!insertion || depth === -1) return { vim: { ...vim, mode: 'normal' }, editor: stepBack(editor) };
  const { command, step, start } = insertion;
  const typed = typedSince(start, editor);
  const done = command && typed ? insert(editor, copies(command, typed)) : editor;
  return {
    vim: { ...vim, mode: 'normal', change: command && typed && { command, typed } },
    editor: stepBack({ ...done, undos: editor.undos.slice(0, done.text === step.text ? depth : depth + 1) }),
  };
}

/** What was typed since a draft. Nothing if the text was changed in another place too. */
function typedSince({ text, caret }: Draft, editor: Editor): Content | undefined {
  const end = caret + editor.text.length - text.length;
  const isAdded = end >= caret && editor.text.slice(0, caret) + editor.text.slice(end) === text;
  return isAdded ? slice(editor, caret, end) : undefined;
}

const copies = ({ operator, keys, count = 1 }: Command, typed: Content): Content =>
  operator ? NO_CONTENT : repeatContent(/o/i.test(keys) ? concat(fromText('\n'), typed) : typed, count - 1);
