// Runs a parsed Vim command: a motion, an operator, an action, undo or redo.
import { slice } from '../content.ts';
import { draftOf, type Editor, insert, moveTo, replace, undo } from '../editor.ts';
import { left } from '../motions.ts';
import { join, operate, overwrite, put, switchCase } from './edits.ts';
import { leaveInsert, prepareInsert, startInsert } from './insert.ts';
import { findTarget, type Target, targetOf } from './motions.ts';
import { objectRange, type Range, rangeTo, wordsRange } from './ranges.ts';
import type { Command, Operator, Vim, VimEditor } from './state.ts';

const FIND = /^[ft]./is;
const OBJECT = /^[ia]./s;
const OPPOSITES: Readonly<Record<string, string>> = { f: 'F', F: 'f', t: 'T', T: 't' };

/** Runs a command. One that is unknown, or has nothing to work on, changes nothing. */
export function runCommand(before: VimEditor, command: Command): VimEditor {
  const { operator, keys } = command;
  const state = FIND.test(keys) ? { ...before, vim: { ...before.vim, find: keys } } : before;
  const selection = selectionOf(state);
  const target = targetFor(state, command);
  if (target && !operator) return { ...state, editor: moveTo(state.editor, target.to) };
  if (selection) return runOnSelection(state, command, selection);
  if (!operator) return runAction(state, command);
  const range = rangeFor(state.editor, command, target);
  return range ? applyOperator(state, operator, range, command) : state;
}

export function selectionOf({ vim: { visual }, editor: { text, caret } }: VimEditor): Range | undefined {
  if (visual?.text !== text) return undefined;
  return rangeTo(text, visual.anchor, { to: caret, takes: visual.isLines ? 'lines' : 'character' });
}

function targetFor({ vim: { find }, editor }: VimEditor, { keys, count }: Command): Target | undefined {
  if (FIND.test(keys)) return findTarget(editor, keys, count);
  if (keys !== ';' && keys !== ',') return targetOf(editor, keys, count);
  if (!find) return undefined;
  return findTarget(editor, keys === ';' ? find : OPPOSITES[find.charAt(0)] + find.slice(1), count, true);
}

function rangeFor(editor: Editor, command: Command, target: Target | undefined): Range | undefined {
  if (OBJECT.test(command.keys)) return objectRange(editor, command);
  if (/^w$/i.test(command.keys)) return wordsRange(editor, command);
  return target && rangeTo(editor.text, editor.caret, target);
}

/** Applies an operator to a range. `command` is what `.` will repeat. */
function applyOperator(
  { vim, editor }: VimEditor,
  operator: Operator,
  range: Range,
  command: Command | undefined,
): VimEditor {
  const { from, to, isLines } = range;
  const isTaken = 'dcy'.includes(operator) && (from < to || isLines);
  const register = isTaken ? { content: slice(editor, from, to), isLines } : vim.register;
  const done = operate(editor, operator, range);
  if (operator === 'c') return startInsert({ vim: { ...vim, register }, editor }, done, command);
  return { vim: { ...vim, register, change: operator === 'y' ? vim.change : command && { command } }, editor: done };
}

function runAction(state: VimEditor, command: Command): VimEditor {
  const { vim, editor } = state;
  const { keys, count } = command;
  if (keys === 'u') return Array.from({ length: Math.min(count ?? 1, editor.undos.length) }).reduce(undoOne, state);
  if (keys === '.') return repeatChange(state, count);
  if (/^v$/i.test(keys))
    return { editor, vim: { ...vim, visual: { anchor: editor.caret, isLines: keys === 'V', text: editor.text } } };
  const ready = prepareInsert(editor, keys);
  if (ready) return startInsert(state, ready, command);
  const edited = editBy(state, command);
  return edited === editor ? state : { vim: { ...vim, change: { command } }, editor: edited };
}

function editBy({ vim: { register }, editor }: VimEditor, { keys, count = 1 }: Command): Editor {
  if (keys === '~') return switchCase(editor, count);
  if (keys === 'J') return join(editor, count);
  if (keys.startsWith('r')) return overwrite(editor, keys.slice(1), count);
  return register && /^p$/i.test(keys) ? put(editor, register, keys === 'p', count) : editor;
}

function repeatChange(state: VimEditor, count: number | undefined): VimEditor {
  const { change } = state.vim;
  if (!change) return state;
  const { vim, editor } = runCommand(state, { ...change.command, count: count ?? change.command.count });
  return change.typed && vim.mode === 'insert'
    ? leaveInsert({ vim, editor: insert(editor, change.typed) })
    : { vim, editor };
}

function runOnSelection(state: VimEditor, command: Command, range: Range): VimEditor {
  const { editor } = state;
  const { visual, ...vim } = state.vim;
  const { operator, keys } = command;
  const select = (patch: Partial<Vim['visual']>, caret = editor.caret): VimEditor => ({
    vim: { ...vim, visual: visual && { ...visual, ...patch } },
    editor: moveTo(editor, caret),
  });
  const lines = editor.text.slice(range.from, range.to).split('\n').length;
  if (operator)
    return applyOperator(
      { vim, editor },
      operator,
      range,
      range.isLines ? { operator, keys: '_', count: lines } : undefined,
    );
  if (keys === 'o') return select({ anchor: editor.caret }, visual?.anchor);
  if (/^v$/i.test(keys))
    return visual?.isLines === (keys === 'V') ? { vim, editor } : select({ isLines: keys === 'V' });
  if (keys === 'J') return runAction({ vim, editor: moveTo(editor, range.from) }, { keys, count: lines });
  if (/^p$/i.test(keys) && vim.register) {
    const done = replace(editor, range.from, range.to, vim.register.content);
    return { vim, editor: moveTo(done, Math.max(range.from, left(done.text, done.caret))) };
  }
  const object = OBJECT.test(keys) ? objectRange(editor, command) : undefined;
  if (!object) return state;
  return select(
    { anchor: object.from, isLines: !!object.isLines },
    Math.max(object.from, left(editor.text, object.to)),
  );
}

function undoOne({ vim, editor }: VimEditor): VimEditor {
  const undone = undo(editor);
  const drafts = [...redoable({ vim, editor }), draftOf(editor)];
  return { vim: { ...vim, undone: { drafts, undos: undone.undos } }, editor: undone };
}

export function redo({ vim, editor }: VimEditor): VimEditor | undefined {
  const drafts = redoable({ vim, editor });
  const draft = drafts.at(-1);
  if (!draft) return undefined;
  const undos = [...editor.undos, draftOf(editor)];
  return { vim: { ...vim, undone: { drafts: drafts.slice(0, -1), undos } }, editor: { ...editor, ...draft, undos } };
}

const redoable = ({ vim: { undone }, editor }: VimEditor): NonNullable<Vim['undone']>['drafts'] =>
  undone?.undos === editor.undos ? undone.drafts : [];
