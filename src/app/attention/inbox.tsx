// The inbox: a page that lists every waiting question and cut-off session, and answers them.

import { PickerLine } from '../../components/list-line.tsx';
import type { KeyInput, TypedInput } from '../../screen/input/events.ts';
import { latinKey } from '../../screen/input/keys.ts';
import { textWidth } from '../../screen/measure.ts';
import { type Size, textRow, type View } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { sessionLabel } from '../model/session.ts';
import type { WaitingQuestion } from '../model/session-list.ts';
import { waitingQuestions } from '../model/session-list.ts';
import type { Overlay } from '../overlays/overlays.ts';
import { scrollStep } from '../overlays/reader.ts';
import type { QuestionUi } from '../question/question-view.tsx';
import { QuestionView } from '../question/question-view.tsx';
import type { Dialogs, Feedback, Navigation } from '../ui.ts';
import { answerCutOff, cutOffEntries, isCutOffEntry } from './cut-off.ts';

const LIST_SHARE = 1 / 3;

/** One list of all questions, with the selected one below it. As in a pane, only the user gives a question the keyboard. */
export class Inbox implements Overlay {
  readonly title = 'Inbox';
  private shown: (WaitingQuestion & { readonly view: QuestionView }) | undefined;
  private keyboardFor: QuestionView | undefined;
  /** A row's key that was pressed in the list, where it does nothing. */
  private ignored: KeyInput | undefined;

  constructor(private readonly ui: QuestionUi & Navigation & Pick<Dialogs, 'overlays'> & Pick<Feedback, 'toast'>) {}

  get footer(): string {
    if (!this.shown) return 'Esc closes';
    return this.hasKeyboard
      ? 'Esc goes back to the list'
      : '↑↓ move · Tab or Enter answers here · g goes to the session · Esc closes';
  }

  /** Questions come first, since each holds up work that is running. */
  private get entries(): WaitingQuestion[] {
    return [...waitingQuestions(this.ui.hosts), ...cutOffEntries(this.ui.hosts)];
  }

  private get hasKeyboard(): boolean {
    return this.shown !== undefined && this.shown.view === this.keyboardFor;
  }

  update(): void {
    this.select(this.entries, 0);
  }

  draw({ width, height }: Size): View {
    const waiting = this.entries;
    const selected = this.indexIn(waiting);
    if (!this.shown) return { rows: [textRow('Nothing is waiting for you.', DIM)] };
    // A fixed height, so that a new arrival moves nothing under the pointer.
    const listHeight = Math.max(1, Math.floor(height * LIST_SHARE));
    const top = Math.max(0, selected - listHeight + 1);
    const labelWidth = Math.max(...waiting.map(({ session }) => textWidth(sessionLabel(session))));
    const list = Array.from({ length: listHeight }, (_, line) => {
      const entry = waiting[top + line];
      if (!entry) return textRow('');
      const props = {
        label: sessionLabel(entry.session),
        note: entry.question.summary,
        isSelected: top + line === selected,
        labelWidth,
      };
      return this.ui.parts.draw(`inbox:${line}`, <PickerLine {...props} onClick={() => this.show(entry)} />, width);
    }).flat();
    const { rows, cursor } = this.shown.view.draw(
      { width, height: height - listHeight },
      this.hasKeyboard,
      waiting.length - 1,
    );
    return { rows: [...list, ...rows], cursor: cursor && { ...cursor, y: cursor.y + listHeight } };
  }

  handle(input: TypedInput): boolean {
    const key = input.type === 'key' ? input.name : '';
    const step = this.hasKeyboard ? undefined : scrollStep(key, 1);
    this.select(this.entries, step ?? 0);
    const isText = input.type === 'paste' || input.text !== undefined;
    if (!isText) this.ignored = undefined;
    const { shown } = this;
    if (shown && this.hasKeyboard) {
      if (shown.view.handle(input)) return true;
      if (isText) this.typeInPane([...shown.view.takePendingKeys(), input]);
      else if (key === 'escape' || key === 'tab') this.keyboardFor = undefined;
    } else if (input.type === 'paste') this.typeInPane([input]);
    else if (isText) this.handleLetter(input);
    else if (shown && (key === 'tab' || key === 'enter')) {
      if (input.heldSince === undefined || shown.view.guard.takesKey(input)) this.keyboardFor = shown.view;
    } else return step !== undefined;
    return true;
  }

  /** A row's key may be an answer that lacks its Tab, or a held key's repeat. Anything more is typing. */
  private handleLetter(key: KeyInput): void {
    const { shown, ignored } = this;
    const name = latinKey(key.name);
    const isRowKey = shown?.question.steps[0]?.choices.some((choice) => choice.key === name);
    if (ignored && ignored.name !== key.name) this.typeInPane([ignored, key]);
    else if (shown && name === 'g') this.ui.show(shown.session);
    else if (isRowKey || key.heldSince !== undefined) this.ignored = key;
    else this.typeInPane([key]);
  }

  /** Left open under a message, the inbox would take its Tab or Enter, and then a letter as an answer. */
  private typeInPane(inputs: readonly TypedInput[]): void {
    this.ui.overlays.closeAll();
    this.ui.typeInPane(inputs);
  }

  /** Moves the selection. It stays on its question while that waits, and otherwise goes to the first. */
  private select(waiting: readonly WaitingQuestion[], by: number): void {
    const current = this.indexIn(waiting);
    const index = Math.max(0, Math.min(waiting.length - 1, Math.max(0, current) + by));
    if (index !== current) this.show(waiting[index]);
  }

  private indexIn(waiting: readonly WaitingQuestion[]): number {
    const { shown } = this;
    return waiting.findIndex(
      ({ question, session }) => question.id === shown?.question.id && session === shown.session,
    );
  }

  private show(entry: WaitingQuestion | undefined): void {
    this.shown = entry && {
      ...entry,
      view: new QuestionView(this.ui, entry.question, (answer) => {
        this.keyboardFor = undefined;
        if (isCutOffEntry(entry)) return answerCutOff(this.ui, entry.session, answer[0]?.keys[0]);
        return entry.session.call('answer', { question: entry.question.id, answer });
      }),
    };
  }
}
