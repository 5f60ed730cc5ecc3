// A composer's drafts: the one in the field, those that are stashed, and an offer over them.
import { type Content, concat, fromText, NO_CONTENT } from '../../../../editor/content.ts';
import { type Draft, draftOf, type Editor, EMPTY_EDITOR, insert, replaceAll } from '../../../../editor/editor.ts';
import type { TextField } from '../../../input/text-field.ts';

export interface Offer {
  readonly source: 'band' | 'history';
  readonly content: Content;
}

/**
 * The text in a field, and the drafts that were set aside under it. Whatever comes into the field from elsewhere goes
 * through here, so that nothing the user wrote is ever overwritten.
 */
export class Drafts {
  /** What the field shows in place of the draft, until it is edited and so becomes the user's own. */
  offer: Offer | undefined;
  private readonly stashed: Editor[] = [];
  /** The user did not ask for the draft to go, so it needs no asking to come back. */
  private returnsWhenEmptied = false;

  constructor(private readonly field: TextField) {}

  get hasStashed(): boolean {
    return this.stashed.some(({ text }) => text !== '');
  }

  /** The user's own, with the newest last. */
  get all(): Draft[] {
    return (this.offer ? this.stashed : [...this.stashed, this.field.editor]).filter(({ text }) => text).map(draftOf);
  }

  show(offer: Offer): void {
    if (!this.offer) this.stashed.push(this.field.editor);
    this.offer = offer;
    this.open({ ...EMPTY_EDITOR, ...offer.content, caret: offer.content.text.length });
    this.returnsWhenEmptied = offer.source === 'band';
  }

  withdraw(source: Offer['source']): void {
    if (this.offer?.source === source) this.finish();
  }

  /** Call after the user has changed the field's content. */
  edited(): void {
    this.offer = undefined;
    if (this.field.editor.text === '' && this.returnsWhenEmptied && this.hasStashed) this.finish();
  }

  /** Drops what the field holds, and brings back the draft under it. */
  finish(): void {
    let next = this.stashed.pop();
    while (!this.offer && next?.text === '') next = this.stashed.pop();
    this.offer = undefined;
    this.open(next ?? EMPTY_EDITOR);
  }

  /** Sets the text aside until the next message has gone, or brings it back into an empty field. */
  stash(): void {
    this.offer = undefined;
    if (this.field.editor.text === '') {
      this.finish();
    } else {
      this.stashed.push(this.field.editor);
      this.open(EMPTY_EDITOR);
    }
  }

  /** Puts a message that did not go in front of whatever has been written since. */
  putBack(content: Content): void {
    if (this.offer) this.finish();
    const { editor } = this.field;
    this.field.editor = replaceAll(editor, concat(content, editor.text ? fromText('\n') : NO_CONTENT, editor));
  }

  /** Brings in the stored drafts. Keys that were typed before they arrived land at the stored caret. */
  restore(stored: readonly Draft[]): void {
    const editors = stored.map((draft) => ({ ...EMPTY_EDITOR, ...draft }));
    const newest = editors.pop();
    if (!newest) return;
    const { offer } = this;
    if (offer) this.finish();
    this.stashed.unshift(...editors);
    this.open(insert(newest, this.field.editor));
    if (offer) this.show(offer);
  }

  private open(editor: Editor): void {
    this.returnsWhenEmptied = false;
    this.field.editor = { ...editor, kills: this.field.editor.kills, lastAction: undefined };
  }
}
