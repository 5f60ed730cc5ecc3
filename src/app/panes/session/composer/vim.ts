// Vim mode for the composer.
import { erase } from '../../../../editor/editor.ts';
import { left } from '../../../../editor/motions.ts';
import { selectionOf } from '../../../../editor/vim/commands.ts';
import { INSERTING, modeName, pressVim } from '../../../../editor/vim/keys.ts';
import type { Range } from '../../../../editor/vim/ranges.ts';
import type { VimEditor } from '../../../../editor/vim/state.ts';
import type { KeyInput } from '../../../../screen/input/events.ts';
import type { TextField } from '../../../input/text-field.ts';
import type { Keymap } from '../../../keymap.ts';

const ESCAPE: KeyInput = { type: 'key', name: 'escape' };
/** Vim's own `timeoutlen`. */
const PAIR_MS = 1000;

/** Vim's modes in front of a field. */
export class VimKeys {
  private vim = INSERTING;
  private lastTyped: { readonly text: string; readonly at: number } | undefined;

  constructor(
    private readonly field: TextField,
    private readonly keymap: Pick<Keymap, 'direct'>,
    private readonly escapes: readonly string[],
  ) {}

  /** The mode, and the keys of a command that is not whole yet. */
  get label(): string {
    return `${modeName(this.modal)} ${this.vim.pending}`.trim();
  }

  get selection(): Range | undefined {
    return selectionOf(this.modal);
  }

  /** Otherwise Esc interrupts. */
  get takesEscape(): boolean {
    return this.label !== 'NORMAL';
  }

  /** Returns the key that is left for the composer, if any. */
  handle(key: KeyInput): KeyInput | undefined {
    // Esc and a key that arrive together, as over SSH or through tmux, look like Alt with that key.
    const text = this.keymap.direct(key.name) ? undefined : /^alt\+(.)$/u.exec(key.name)?.[1];
    if (text !== undefined) {
      this.press(ESCAPE);
      return this.press({ type: 'key', name: text, text });
    }
    if (!this.endsEscapePair(key)) return this.press(key);
    this.field.editor = erase(this.field.editor, left);
    return this.press(ESCAPE);
  }

  /** Each message starts in insert mode. */
  reset(): void {
    this.vim = { ...this.vim, ...INSERTING, visual: undefined };
  }

  private press(key: KeyInput): KeyInput | undefined {
    const { vim, editor, passed } = pressVim(this.modal, key, this.field.width);
    [this.vim, this.field.editor] = [vim, editor];
    return passed;
  }

  private endsEscapePair({ text }: KeyInput): boolean {
    const first = this.field.editor.lastAction?.kind === 'typing' ? this.lastTyped : undefined;
    const at = Date.now();
    this.lastTyped = text && this.vim.mode === 'insert' ? { text, at } : undefined;
    return !!first && !!text && at - first.at < PAIR_MS && this.escapes.includes(first.text + text);
  }

  private get modal(): VimEditor {
    return { vim: this.vim, editor: this.field.editor };
  }
}
