// Vim mode's state, and the parser of its commands.
import type { Content } from '../content.ts';
import type { Draft, Editor } from '../editor.ts';
import type { Register } from './edits.ts';

/** What Vim remembers beside the text. It outlasts a draft, so each part that speaks of one can tell when it is stale. */
export interface Vim {
  readonly mode: 'insert' | 'normal';
  /** The keys of a command that is not whole yet. */
  readonly pending: string;
  readonly visual?: { readonly anchor: number; readonly isLines: boolean; readonly text: string };
  readonly register?: Register;
  /** The last `f`, `F`, `t` or `T`, with its character. */
  readonly find?: string;
  /** What `.` does again. */
  readonly change?: { readonly command: Command; readonly typed?: Content };
  /** The command that began insert mode, the step for undo that it made, and the text as it left it. */
  readonly insertion?: { readonly command?: Command; readonly step: Draft; readonly start: Draft };
  /** What redo brings back, newest last, for as long as the editor has these `undos`. */
  readonly undone?: { readonly drafts: readonly Draft[]; readonly undos: Editor['undos'] };
}

export interface VimEditor {
  readonly vim: Vim;
  readonly editor: Editor;
}

export type Operator = 'd' | 'c' | 'y' | '>' | '<' | 'g~' | 'gu' | 'gU';

export interface Command {
  readonly count?: number;
  readonly operator?: Operator;
  /** A motion, a text object or an action, with the character that it takes: `w`, `i(`, `fx`, `p`. */
  readonly keys: string;
}

const COMMAND = /^([1-9]\d*)?(?:(g[~uU]|[dcy<>])([1-9]\d*)?)?(.*)$/s;
const MAX_COUNT = 9999;

// biome-ignore format: a table
const SHORTHANDS: Readonly<Record<string, string>> = { x: 'dl', X: 'dh', D: 'd$', C: 'c$', s: 'cl', S: 'cc', Y: 'yy' };
const VISUAL_SHORTHANDS: Readonly<Record<string, string>> = { x: 'd', s: 'c', '~': 'g~', u: 'gu', U: 'gU' };

/** What the keys typed so far ask for, or nothing while more must follow. On a selection an operator needs no more. */
export function parseCommand(typed: string, isVisual: boolean): Command | undefined {
  const [, before = '', written, after = '', keys = ''] = COMMAND.exec(typed) ?? [];
  const operator = written as Operator | undefined;
  const longhand = operator ? undefined : (isVisual ? VISUAL_SHORTHANDS : SHORTHANDS)[keys];
  if (longhand) return parseCommand(before + longhand, isVisual);
  const takesMore = operator || isVisual ? /^[fFtTgia]?$/ : /^[fFtTgr]?$/;
  if (takesMore.test(keys) && !(isVisual && operator)) return undefined;
  const count = before || after ? Math.min(Number(before || 1) * Number(after || 1), MAX_COUNT) : undefined;
  // A doubled operator takes whole lines, as it does with the motion `_`.
  return { count, operator, keys: keys === operator?.at(-1) ? '_' : keys };
}
