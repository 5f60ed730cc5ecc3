// The composer: a text field with drafts, history, completion and sending.
import { editorSettings } from '../../../../config/config.ts';
import {
  type Content,
  contentOf,
  fromImage,
  fromText,
  imagesOf,
  isSame,
  NO_CONTENT,
  toText,
  withImages,
} from '../../../../editor/content.ts';
import { type Editor, insert, paste, replaceAll } from '../../../../editor/editor.ts';
import { verticalDirection } from '../../../../editor/keys.ts';
import type { KeyInput, MouseInput, PasteInput, TypedInput } from '../../../../screen/input/events.ts';
import type { Size, View } from '../../../../screen/rows.ts';
import type { Message } from '../../../../session/message.ts';
import { homeOf } from '../../../../system/paths.ts';
import { editExternally } from '../../../input/external-editor.ts';
import { TextField } from '../../../input/text-field.ts';
import type { Session } from '../../../model/session.ts';
import { GUARD_MS } from '../../../question/guard.ts';
import type { CommandRunner, Dialogs, Feedback, Navigation, Renderer, Settings, TerminalAccess } from '../../../ui.ts';
import { Autosave, SavedDrafts } from './autosave.ts';
import { Completion, Suggestions } from './completion.ts';
import { Drafts } from './drafts.ts';
import { InputHistory } from './history.ts';
import { attachDropped, clipboardImage } from './images.ts';
import { isBlank, Sender } from './sender.ts';
import { ComposerView } from './view.tsx';
import { VimKeys } from './vim.ts';

type ComposerUi = Renderer &
  Feedback &
  CommandRunner &
  Settings &
  Pick<Dialogs, 'pick'> &
  Pick<Navigation, 'hosts'> &
  Pick<TerminalAccess, 'handOff'>;

/** Where the user writes to a session. */
export class Composer {
  readonly vim: VimKeys | undefined;
  private readonly field = new TextField('', { multiline: true });
  private readonly drafts = new Drafts(this.field);
  private readonly history: InputHistory;
  private readonly completion: Completion;
  private readonly sender: Sender;
  private readonly autosave: Autosave;
  private readonly view: ComposerView;
  private isAfterCtrlX = false;
  private submittedAt = -Infinity;

  /** `onSend` is called when a message or a shell command leaves. */
  constructor(
    private readonly ui: ComposerUi,
    session: Session,
    onSend: () => void,
  ) {
    const { field, drafts } = this;
    const store = new SavedDrafts(ui.hosts.local, session.key);
    const { isVim, escapes } = editorSettings(ui.config, ui.env);
    this.vim = isVim ? new VimKeys(field, ui.keymap, escapes) : undefined;
    this.history = new InputHistory(ui, session, drafts);
    this.completion = new Completion(ui, field, new Suggestions(ui, session), () => this.typed());
    this.sender = new Sender(ui, session, {
      onChange: () => this.autosave.now(),
      onSend,
      putBack: (content) => this.putBack(content),
    });
    this.view = new ComposerView(ui, session, {
      field,
      drafts,
      completion: this.completion,
      sender: this.sender,
      vim: this.vim,
    });
    const loaded = store.load().then((stored) => {
      drafts.restore(stored.drafts);
      if (stored.drafts.length > 0) this.completion.close();
      for (const { id, content, seenGate } of stored.outbox) this.sender.outbox.send(content, id, seenGate);
    });
    this.autosave = new Autosave(ui, loaded, () =>
      store.save({ drafts: drafts.all, outbox: this.sender.outbox.pending }),
    );
    ui.attempt(Promise.all([loaded, this.history.load()]));
  }

  get text(): string {
    return this.field.text;
  }

  get isCompleting(): boolean {
    return this.completion.isOpen;
  }

  /** It holds text, other than a gate's pick. */
  get hasOwnText(): boolean {
    return this.field.editor.text !== '' && this.drafts.offer?.source !== 'band';
  }

  /** A Tab within a text, or at the start of a line that follows at once, is typing and must not reach a question. */
  get takesTab(): boolean {
    return this.hasOwnText || this.isCompleting || Date.now() - this.submittedAt < GUARD_MS;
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
    this.sender.reset();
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

  draw(size: Size, isActive: boolean): View {
    return this.view.draw(size, isActive);
  }

  handle(input: TypedInput): boolean {
    const { isAfterCtrlX } = this;
    this.isAfterCtrlX = input.type === 'key' && input.name === 'ctrl+x';
    if (input.type === 'paste') return this.start(this.paste(input));
    if (isAfterCtrlX && input.name === 'ctrl+e') return this.start(this.openEditor());
    const key = this.vim ? this.throughVim(this.vim, input) : input;
    return !key || this.isAfterCtrlX || this.completion.handle(key) || this.edit(key) || this.press(key);
  }

  /** Types what went to a question first. */
  type(inputs: readonly TypedInput[]): void {
    for (const input of inputs) this.handle(input);
  }

  mouse(input: MouseInput): boolean {
    const point = input.action === 'press' ? this.view.inField(input) : undefined;
    if (!point) return false;
    this.field.click(point);
    this.moved();
    return true;
  }

  /** Changes the draft in the user's own editor. */
  async openEditor(): Promise<void> {
    const before = this.field.editor;
    const text = await this.ui.handOff(() => editExternally(toText(before), process.env));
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

  private throughVim(vim: VimKeys, key: KeyInput): KeyInput | undefined {
    const before = this.field.editor;
    const passed = vim.handle(key);
    if (!isSame(this.field.editor, before)) this.edited();
    if (!passed) this.moved();
    return passed;
  }

  private edit(key: KeyInput): boolean {
    const before = this.field.editor;
    if (!this.field.handle(key)) return false;
    if (isSame(this.field.editor, before)) this.moved();
    else this.typed();
    return true;
  }

  /** The text is in before any image is looked at, so one that is refused leaves its path. */
  private async paste({ text }: PasteInput): Promise<void> {
    const before = this.field.editor;
    this.change(paste(before, text));
    if (!before.text.startsWith('!'))
      this.change(attachDropped(this.field.editor, before.caret, text, homeOf(process.env)));
  }

  private press(key: KeyInput): boolean {
    const isEmpty = this.field.editor.text === '';
    const direction = verticalDirection(key);
    const queued = direction === 'up' && isEmpty ? this.sender.outbox.queued : undefined;
    if (queued) return this.start(this.takeBack(queued));
    if (key.name === 'escape' && this.sender.shell.running) return this.start(this.sender.shell.stop());
    if (direction) return this.history.step(direction);
    if (key.name === 'enter' && !isEmpty) this.submit();
    else if (key.name === 'ctrl+c' && !isEmpty) this.clear();
    else if (key.name === 'ctrl+s') this.drafts.stash();
    else return false;
    this.moved();
    return true;
  }

  private submit(): void {
    const content = contentOf(this.field.editor);
    if (isBlank(content)) return;
    this.submittedAt = Date.now();
    this.drafts.finish();
    this.vim?.reset();
    this.sender.submit(content);
    this.start(this.history.add(content));
  }

  /** Up brings the text back. */
  private clear(): void {
    this.history.remember(contentOf(this.field.editor));
    this.change(replaceAll(this.field.editor, NO_CONTENT));
  }

  private start(work: Promise<unknown>): true {
    this.ui.attempt(work);
    return true;
  }

  private putBack(content: Content): void {
    this.drafts.putBack(content);
    this.moved();
  }

  private change(editor: Editor): void {
    this.field.editor = editor;
    this.edited();
    this.completion.close();
  }

  /** Only typing opens a list: Enter after a paste that ends in `@name` must send it. */
  private typed(): void {
    this.edited();
    this.completion.update();
  }

  private edited(): void {
    this.sender.edited(this.field.editor.text);
    this.drafts.edited();
    this.autosave.soon();
  }

  private moved(): void {
    this.completion.close();
    this.autosave.soon();
  }
}
