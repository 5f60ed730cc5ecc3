import type { KeyInput, TypedInput } from '../../screen/input/events.ts';
import { keyLabel } from '../keymap.ts';
import { offerInput } from '../pane.ts';
import type { Ui } from '../ui.ts';

/** As in tmux, a resize can be repeated for a moment without the prefix. */
const REPEAT_MS = 500;

/** Sends each key to the one place that it is meant for. */
export class Keyboard {
  /** The prefix was the last key. */
  isArmed = false;
  private repeatUntil = 0;

  constructor(private readonly ui: Ui) {}

  handle(input: TypedInput): void {
    const wasArmed = this.isArmed;
    this.isArmed = false;
    if (input.type === 'paste' || !this.takeForPrefix(input, wasArmed)) this.deliver(input);
  }

  private takeForPrefix({ name }: KeyInput, wasArmed: boolean): boolean {
    const { keymap, overlays } = this.ui;
    // Pressed twice, the prefix is passed on.
    if (keymap.isPrefix(name)) {
      this.isArmed = !wasArmed;
      return this.isArmed;
    }
    const command = keymap.afterPrefix(name);
    if (!wasArmed && !(command?.repeats && Date.now() < this.repeatUntil)) return false;
    this.repeatUntil = command?.repeats ? Date.now() + REPEAT_MS : 0;
    if (command) {
      overlays.closeAll();
      this.ui.run(command, name);
    } else if (name !== 'escape')
      this.ui.toast(`${keymap.prefixLabel} ${keyLabel(name)} does nothing. ${keymap.hint('help')} lists the keys.`);
    return true;
  }

  private deliver(input: TypedInput): void {
    const { overlays, windows, focused, keymap } = this.ui;
    if (overlays.top) return void overlays.handle(input);
    this.ui.logins.noteTyping();
    const early = windows.starting.get(windows.focused.id);
    if (early) return void early.push(input);
    if ((focused && offerInput(focused, input)) || input.type === 'paste') return;
    const command =
      !focused && input.name === 'enter'
        ? keymap.commands.find(({ id }) => id === 'new-here')
        : keymap.direct(input.name);
    if (command) this.ui.run(command, input.name);
  }
}
