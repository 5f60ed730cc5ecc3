import {
  type Content,
  contentOf,
  fromImage,
  fromText,
  imagesOf,
  NO_CONTENT,
  toText,
  withImages,
} from '../../editor/content.ts';
import { type Editor, insert, replaceAll } from '../../editor/editor.ts';
import { type Vertical, verticalOf } from '../../editor/keys.ts';
import type { KeyInput, MouseInput, TypedInput } from '../../screen/input/events.ts';
import type { Size, View } from '../../screen/rows.ts';
import type { Message } from '../../session/message.ts';
import { homeOf } from '../../system/paths.ts';
import { oneLine } from '../../text/format.ts';
import type { Pane, PanePart } from '../ui.ts';
import { Autosave } from './autosave.ts';
import { clipboardImage } from './clipboard-image.ts';
import { Completion } from './completion.ts';
import { DraftStore } from './draft-store.ts';
import { Drafts } from './drafts.ts';
import { editExternally } from './external-editor.ts';
import { TextField } from './field.ts';
import { History } from './history.ts';
import { attachDropped } from './images.ts';
import { isBlank, Sender } from './sender.ts';
import { hintText, sendingText } from './status.ts';
import { Suggestions } from './suggestions.ts';
import { drawComposer } from './view.tsx';

/** Where the user writes to a session. */
export class Composer implements PanePart {
  private readonly field = new TextField('', { multiline: true });
  private readonly drafts = new Drafts(this.field);
  private readonly history: History;
  private readonly completion: Completion;
  private readonly sender: Sender;
  private readonly autosave: Autosave;
  private refusal: string | undefined;
  private isAfterCtrlX = false;
  private fieldTop = 0;

  constructor(private readonly pane: Pane) {
    const { ui, session } = pane;
    const store = new DraftStore(ui.hosts.local, session.key);
    this.history = new History(pane, this.drafts);
    this.completion = new Completion(ui, this.field, new Suggestions(pane), () => this.edited());
    this.sender = new Sender(pane, {
      onChange: () => this.autosave.now(),
      onRefused: (content, reason) => this.putBack(content, reason),
    });
    const loaded = store.load().then(({ drafts, outbox }) => {
      this.drafts.restore(drafts);
      for (const { id, content } of outbox) this.sender.outbox.send(content, id);
    });
    this.autosave = new Autosave(ui, loaded, () =>
      store.save({ drafts: this.drafts.all, outbox: this.sender.outbox.pending }),
    );
    ui.attempt(Promise.all([loaded, this.history.load()]));
    ui.attempt(this.sender.shell.adopt());
  }

  get text(): string {
    return this.field.text;
  }

  get isCompleting(): boolean {
    return this.completion.isOpen;
  }

  /** What `offer` put in the composer, while it is unedited. */
  get offered(): string | undefined {
    return this.drafts.offer?.source === 'band' ? this.text : undefined;
  }

  /** A draft that was there is set aside, and comes back once this text is sent or deleted. */
  setText(text: string): void {
    this.offer(text);
    this.drafts.edited();
    this.autosave.soon();
  }

  /** Shows a text in place of the draft, which stays what is saved. */
  offer(text: string): void {
    this.drafts.show({ source: 'band', content: fromText(text) });
    this.completion.close();
  }

  withdrawOffer(): void {
    this.drafts.withdraw('band');
  }

  /** Settles once the draft and the unacknowledged messages are stored. */
  flush(): Promise<void> {
    return this.autosave.flush();
  }

  draw(size: Size, focused: boolean): View {
    const { field, completion } = this;
    const { outbox, shell } = this.sender;
    const isActive = focused && !this.pane.band.hasKeyboard;
    const placeholder = isActive && outbox.queued ? '↑ takes back the queued message' : undefined;
    const { rows, cursor, fieldTop } = drawComposer(this.pane, size, {
      field,
      look: { prompt: '❯ ', promptStyle: isActive ? { bold: true } : { dim: true }, placeholder },
      completion: isActive ? completion : undefined,
      status: {
        refusal: this.refusal,
        running: shell.running && oneLine(shell.running),
        sending: sendingText(this.pane.session.link, outbox.slow),
        hint: completion.hint ?? hintText(field.editor, this.drafts),
      },
    });
    this.fieldTop = fieldTop;
    return { rows, cursor: isActive ? cursor : undefined };
  }

  handle(input: TypedInput): boolean {
    const { isAfterCtrlX } = this;
    const name = input.type === 'key' ? input.name : undefined;
    this.isAfterCtrlX = name === 'ctrl+x';
    this.refusal = undefined;
    if (this.isAfterCtrlX) return true;
    if (isAfterCtrlX && name === 'ctrl+e') return this.start(this.openEditor());
    if (input.type === 'key' && this.completion.handle(input)) return true;
    const before = this.field.editor;
    if (!this.field.handle(input)) return input.type === 'key' && this.press(input);
    if (input.type === 'paste' && !before.text.startsWith('!')) this.start(this.attach(input.text, before.caret));
    if (this.field.editor.text === before.text && this.field.editor.chips === before.chips) this.moved();
    else this.edited();
    return true;
  }

  mouse({ action, x, y }: MouseInput): boolean {
    if (action !== 'press' || y < this.fieldTop) return false;
    this.pane.band.release();
    this.field.click({ x, y: y - this.fieldTop });
    this.moved();
    return true;
  }

  /** Changes the draft in the user's own editor. */
  async openEditor(): Promise<void> {
    const before = this.field.editor;
    const text = await this.pane.ui.handOver(() => editExternally(toText(before), process.env));
    if (text === toText(before)) return;
    // A refused message can come back meanwhile, and then the field no longer holds what was edited.
    if (this.field.editor !== before) this.drafts.stash();
    this.change(replaceAll(this.field.editor, withImages(text, imagesOf(before))));
  }

  async pasteImage(): Promise<void> {
    const image = await clipboardImage(this.field.editor, process.env, process.platform);
    this.change(insert(this.field.editor, fromImage(image)));
  }

  /** Withdraws a queued message. One that the user wrote comes back to be edited. */
  async takeBack(message: Message): Promise<void> {
    const content = await this.sender.outbox.takeBack(message);
    if (message.origin.kind === 'user') this.putBack(content);
  }

  searchHistory(): Promise<void> {
    this.completion.close();
    return this.history.search();
  }

  private press(key: KeyInput): boolean {
    const isEmpty = this.field.editor.text === '';
    const direction = verticalOf(key);
    const queued = direction === 'up' && isEmpty ? this.sender.outbox.queued : undefined;
    if (queued) return this.start(this.takeBack(queued));
    if (key.name === 'escape' && this.sender.shell.running) return this.start(this.sender.shell.stop());
    if (direction) return this.recall(direction);
    if (key.name === 'enter' && !isEmpty) this.submit();
    else if (key.name === 'ctrl+c' && !isEmpty) this.clear();
    else if (key.name === 'ctrl+s') this.drafts.stash();
    else return false;
    this.moved();
    return true;
  }

  private recall(direction: Vertical): boolean {
    this.completion.close();
    return this.history.step(direction);
  }

  private submit(): void {
    const content = contentOf(this.field.editor);
    if (isBlank(content)) return;
    this.drafts.finish();
    this.sender.submit(content);
    this.start(this.history.add(content));
  }

  /** Up brings the text back. */
  private clear(): void {
    this.history.remember(contentOf(this.field.editor));
    this.change(replaceAll(this.field.editor, NO_CONTENT));
  }

  private async attach(paste: string, from: number): Promise<void> {
    this.field.editor = attachDropped(this.field.editor, from, paste, homeOf(process.env));
  }

  private start(work: Promise<unknown>): true {
    this.pane.ui.attempt(work);
    return true;
  }

  private putBack(content: Content, refusal?: string): void {
    this.drafts.putBack(content);
    this.refusal = refusal;
    this.moved();
  }

  private change(editor: Editor): void {
    this.field.editor = editor;
    this.edited();
  }

  private edited(): void {
    this.drafts.edited();
    this.completion.update();
    this.autosave.soon();
  }

  private moved(): void {
    this.completion.close();
    this.autosave.soon();
  }
}
