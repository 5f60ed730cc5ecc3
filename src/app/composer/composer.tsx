import { randomUUID } from 'node:crypto';
import type { TypedInput } from '../../screen/input/events.ts';
import type { Size, View } from '../../screen/rows.ts';
import type { Pane, PanePart } from '../ui.ts';
import { TextField } from './field.ts';

export class Composer implements PanePart {
  private readonly field = new TextField('', { multiline: true });

  constructor(private readonly pane: Pane) {}

  get text(): string {
    return this.field.text;
  }

  setText(text: string): void {
    this.field.set(text);
  }

  async flush(): Promise<void> {}

  draw(size: Size, _focused: boolean): View {
    return this.field.draw(size, { prompt: '❯ ' });
  }

  handle(input: TypedInput): boolean {
    if (this.field.handle(input)) return true;
    if (input.type !== 'key' || input.name !== 'enter' || !this.text.trim()) return false;
    this.pane.ui.attempt(this.pane.session.call('send', { id: randomUUID(), text: this.text }));
    this.setText('');
    return true;
  }
}
