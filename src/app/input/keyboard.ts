// Key routing: to the prefix, the top overlay, the focused pane, and last to a command's direct key.
import { ALT_PREFIX, withAlt } from '../../editor/keys.ts';
import type { KeyInput, TypedInput } from '../../screen/input/events.ts';
import { latinKey } from '../../screen/input/keys.ts';
import { keyLabel } from '../keymap.ts';
import type { Windows } from '../layout/windows.ts';
import type { PaneRegistry } from '../panes/registry.ts';
import type { SshPrompts } from '../ssh-prompts.ts';
import type { CommandRunner, Dialogs, Feedback } from '../ui.ts';
import { KeyRepeat } from './repeat.ts';

/** As in tmux, a resize can be repeated for a moment without the prefix. */
const REPEAT_MS = 500;

type KeyboardUi = Feedback &
  CommandRunner &
  Pick<Dialogs, 'overlays'> & {
    readonly windows: Windows;
    readonly panes: PaneRegistry;
    readonly sshPrompts: SshPrompts;
  };

/** Sends each key to the one place that it is meant for. */
export class Keyboard {
  /** The prefix was the last key. */
  isArmed = false;
  /** Some pane has used a key or a paste. */
  hasReachedPane = false;
  private repeatUntil = 0;
  private isAfterAltPrefix = false;
  private readonly repeat = new KeyRepeat();

  constructor(private readonly ui: KeyboardUi) {}

  handle(input: TypedInput): void {
    const { isArmed: wasArmed, isAfterAltPrefix } = this;
    this.isArmed = false;
    this.isAfterAltPrefix = input.type === 'key' && input.name === ALT_PREFIX;
    if (input.type === 'paste') return void this.deliver(input);
    const key = this.repeat.mark(input, Date.now());
    if (this.takeForPrefix(key, wasArmed)) return;
    const chord = isAfterAltPrefix ? withAlt(latinKey(key.name)) : undefined;
    this.deliver(chord ? { type: 'key', name: chord } : key);
  }

  private takeForPrefix({ name }: KeyInput, wasArmed: boolean): boolean {
    const { keymap, overlays } = this.ui;
    // Pressed twice, the prefix is passed on.
    if (keymap.isPrefix(name)) {
      this.isArmed = !wasArmed;
      return this.isArmed;
    }
    const bound = keymap.afterPrefix(name) ? name : latinKey(name);
    const command = keymap.afterPrefix(bound);
    if (!wasArmed && !(command?.repeats && Date.now() < this.repeatUntil)) return false;
    this.repeatUntil = command?.repeats ? Date.now() + REPEAT_MS : 0;
    if (command) {
      // The `a` that goes to a question is also the key of its row Always.
      this.repeat.backdate();
      overlays.runCommand(() => this.run(command.id, bound));
    } else if (name !== 'escape')
      this.ui.toast(`${keymap.prefixLabel} ${keyLabel(name)} does nothing. ${keymap.hint('help')} lists the keys.`);
    return true;
  }

  private run(id: string, key: string): void {
    this.ui.attempt(this.ui.runCommand(id, '', key));
  }

  private deliver(input: TypedInput): void {
    const { overlays, windows, panes, keymap } = this.ui;
    if (overlays.top) return void overlays.handle(input);
    this.ui.sshPrompts.noteTyping();
    const early = windows.starting.get(windows.focused.id);
    if (early) return void early.push(input);
    // The Enter that runs a slash command may open its dialog at once.
    overlays.cause = undefined;
    const { focused } = panes;
    const isUsed = focused?.handle(input) ?? false;
    this.hasReachedPane ||= isUsed;
    const isText = input.type === 'paste' || input.text !== undefined || ['tab', 'backspace'].includes(input.name);
    overlays.cause = isText && focused?.hasDraft ? 'typing' : undefined;
    if (isUsed || input.type === 'paste') return;
    const id = !focused && input.name === 'enter' ? 'new-here' : keymap.direct(input.name)?.id;
    if (id) this.run(id, input.name);
  }
}
