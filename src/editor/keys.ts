// The editor's key bindings, which follow Readline's.
import type { TypedInput } from '../screen/input/events.ts';
import { fromText } from './content.ts';
import {
  type Editor,
  erase,
  insert,
  kill,
  moveTo,
  paste,
  replace,
  transpose,
  type,
  undo,
  yank,
  yankOlder,
} from './editor.ts';
import { blankLeft, left, lineEnd, lineStart, type Motion, right, wordLeft, wordRight } from './motions.ts';
import { columnOf, offsetAt, rowAbove, rowAt, rowBelow } from './wrap.ts';

/** The editor after an input, or nothing if it has no use for that input. `width` is the one that it is drawn at. */
export function edit(editor: Editor, input: TypedInput, width: number): Editor | undefined {
  if (input.type === 'paste') return paste(editor, input.text);
  if (input.text) return type(editor, fromText(input.text));
  const direction = verticalDirection(input);
  if (direction) return moveVertically(editor, direction, width);
  const edited = ACTIONS.get(input.name)?.(editor);
  // With text in hand, a key that hits its edge must not fall through to some other meaning.
  return editor.text === '' && edited?.text === '' ? undefined : edited;
}

/** The editor with a new line, if the input is one of the ways to ask for one. */
export function breakLine(editor: Editor, input: TypedInput): Editor | undefined {
  if (input.type !== 'key') return undefined;
  const { text, caret } = editor;
  if (NEWLINE_KEYS.includes(input.name)) return insert(editor, NEWLINE);
  return input.name === 'enter' && text[caret - 1] === '\\' ? replace(editor, caret - 1, caret, NEWLINE) : undefined;
}

/** Ctrl+X and then a key stands for Alt with that key, since a Mac's Option key is not Alt by default. */
export const ALT_PREFIX = 'ctrl+x';

/** The editing key that this one stands for after `ALT_PREFIX`, if any. */
export const withAlt = (name: string): string | undefined => (ACTIONS.has(`alt+${name}`) ? `alt+${name}` : undefined);

export type Vertical = 'up' | 'down';

export const verticalDirection = (input: TypedInput): Vertical | undefined =>
  input.type === 'key' ? VERTICALS.get(input.name) : undefined;

function moveVertically(editor: Editor, direction: Vertical, width: number): Editor | undefined {
  const row = rowAt(editor, editor.caret, width);
  const target = (direction === 'up' ? rowAbove : rowBelow)(editor, row, width);
  const column =
    editor.lastAction?.kind === 'moving-vertically' ? editor.lastAction.column : columnOf(row, editor.caret);
  return target && { ...editor, caret: offsetAt(target, column), lastAction: { kind: 'moving-vertically', column } };
}

const NEWLINE = fromText('\n');
const NEWLINE_KEYS = ['shift+enter', 'alt+enter', 'ctrl+j'];

const VERTICALS = new Map<string, Vertical>([
  ['up', 'up'],
  ['ctrl+p', 'up'],
  ['down', 'down'],
  ['ctrl+n', 'down'],
]);

type Action = (editor: Editor) => Editor;

const move = (editor: Editor, motion: Motion): Editor => moveTo(editor, motion(editor.text, editor.caret));

const withMotion =
  (action: (editor: Editor, motion: Motion) => Editor, motion: Motion): Action =>
  (editor) =>
    action(editor, motion);

/** To the end of the line. At its edge a kill takes the line break, so that it can be repeated. */
const restOfLine: Motion = (text, offset) => Math.max(lineEnd(text, offset), right(text, offset));
const startOfLine: Motion = (text, offset) => Math.min(lineStart(text, offset), left(text, offset));

const BINDINGS: readonly (readonly [keys: readonly string[], Action])[] = [
  [['left', 'ctrl+b'], withMotion(move, left)],
  [['right', 'ctrl+f'], withMotion(move, right)],
  [['alt+left', 'ctrl+left', 'alt+b'], withMotion(move, wordLeft)],
  [['alt+right', 'ctrl+right', 'alt+f'], withMotion(move, wordRight)],
  [['home', 'ctrl+a'], withMotion(move, lineStart)],
  [['end', 'ctrl+e'], withMotion(move, lineEnd)],
  [['alt+<'], withMotion(move, () => 0)],
  [['alt+>'], withMotion(move, (text) => text.length)],
  [['backspace'], withMotion(erase, left)],
  [['delete', 'ctrl+d'], withMotion(erase, right)],
  [['alt+backspace', 'ctrl+backspace'], withMotion(kill, wordLeft)],
  [['alt+d', 'alt+delete', 'ctrl+delete'], withMotion(kill, wordRight)],
  [['ctrl+w'], withMotion(kill, blankLeft)],
  [['ctrl+u'], withMotion(kill, startOfLine)],
  [['ctrl+k'], withMotion(kill, restOfLine)],
  [['ctrl+y'], yank],
  [['alt+y'], yankOlder],
  [['ctrl+t'], transpose],
  [['ctrl+_', 'ctrl+shift+-'], undo],
];

const ACTIONS = new Map(BINDINGS.flatMap(([keys, action]) => keys.map((key) => [key, action] as const)));
