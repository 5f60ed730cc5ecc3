import type { Content } from '../content.ts';
import type { Draft, Editor } from '../editor.ts';
import type { Register } from './edits.ts';
import type { Command } from './parse.ts';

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

export interface Modal {
  readonly vim: Vim;
  readonly editor: Editor;
}
