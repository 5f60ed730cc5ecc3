// The strip, where a thread's pane shows the questions of its sub-threads.

import { StripHeading, type WaitingAction, WaitingRow } from '../../../components/thread/strip.tsx';
import { verdictAnswer } from '../../../question/answer.ts';
import type { Answer } from '../../../question/question.ts';
import type { MouseInput, TypedInput } from '../../../screen/input/events.ts';
import type { Row, Size, View } from '../../../screen/rows.ts';
import { isThread } from '../../../thread/membership.ts';
import type { Session } from '../../model/session.ts';
import type { WaitingQuestion } from '../../model/session-list.ts';
import { subThreadsOf } from '../../model/session-list.ts';
import { GUARD_MS } from '../../question/guard.ts';
import type { QuestionUi } from '../../question/question-view.tsx';
import { QuestionView } from '../../question/question-view.tsx';
import type { Navigation } from '../../ui.ts';
import { focusKeysOf } from './band.ts';
import type { Composer } from './composer/composer.ts';
import type { KeyboardFocus } from './focus.ts';

const MAX_ROWS = 4;

/** The sub-threads that wait for the user, over their thread's composer: a row for each, or one question opened whole. */
export class Strip {
  /** The question that was open last, which keeps a text written for it. */
  private last: QuestionView | undefined;
  /** `first` is the id of the question in the first row, which Tab opens. */
  private shown: { signature: string; since: number; first?: string } = { signature: '', since: 0 };
  private pressedOn: string | undefined;

  constructor(
    private readonly ui: QuestionUi & Pick<Navigation, 'hosts'>,
    private readonly session: Session,
    private readonly focus: KeyboardFocus,
    private readonly composer: Composer,
  ) {}

  /** The open question loses the keyboard when it goes, so no key can answer the next one. */
  update(): void {
    const id = this.opened?.question.id;
    if (id && !this.waiting().some(({ question }) => question.id === id)) this.close();
  }

  /** Returns whether there is a question to take it. */
  takeKeyboard(): boolean {
    this.open(this.waiting()[0]);
    return this.opened !== undefined;
  }

  draw(size: Size): View {
    const { opened } = this;
    const waiting = this.waiting();
    this.noteLayout(waiting, size);
    return opened ? opened.draw(size, true, waiting.length - 1) : { rows: this.rows(waiting, size) };
  }

  handle(input: TypedInput): boolean {
    const key = input.type === 'key' ? input.name : undefined;
    const waiting = this.waiting();
    this.update();
    const { opened } = this;
    if (opened?.handle(input)) return true;
    if (opened) this.composer.type(opened.takePendingKeys());
    if (key === 'tab' && (opened || this.isNextForTab(waiting)))
      this.open(waiting[waiting.findIndex(({ question }) => question.id === opened?.question.id) + 1]);
    else this.close();
    return opened ? key === 'escape' || key === 'tab' : this.opened !== undefined;
  }

  /** A click counts only if the rows had stood still for a while when the button went down, and have not moved since. */
  mouse({ action }: MouseInput): boolean {
    const { signature, since } = this.shown;
    if (action === 'wheel-up' || action === 'wheel-down') this.opened?.wheel(action === 'wheel-up' ? -1 : 1);
    if (action === 'press') this.pressedOn = Date.now() - since >= GUARD_MS ? signature : undefined;
    return action === 'release' && this.pressedOn !== signature;
  }

  private waiting(): readonly WaitingQuestion[] {
    const { ui, session: thread } = this;
    if (!isThread(thread.summary.info)) return [];
    return subThreadsOf(ui.hosts, thread)
      .flatMap((session) => {
        const { status, questions } = session.summary;
        return status === 'waiting' && questions[0] ? [{ session, question: questions[0] }] : [];
      })
      .sort((one, other) => one.question.askedAt - other.question.askedAt);
  }

  /** A question is open exactly while it has the keyboard. */
  private get opened(): QuestionView | undefined {
    return this.focus.questionIn('strip');
  }

  private close(): void {
    this.focus.leaveQuestion('strip');
  }

  private isNextForTab(waiting: readonly WaitingQuestion[]): boolean {
    const { session, composer } = this;
    return waiting.length > 0 && session.summary.questions.length === 0 && !composer.takesTab;
  }

  /** The room counts too: it changes when the band or the composer under the strip does, which moves the rows. */
  private noteLayout(waiting: readonly WaitingQuestion[], room: Size): void {
    const signature = JSON.stringify([this.opened?.question.id ?? waiting.map(({ question }) => question.id), room]);
    if (signature === this.shown.signature) return;
    const first = this.opened || room.height === 0 ? undefined : waiting[0]?.question.id;
    this.shown = { signature, since: Date.now(), first };
  }

  /** Where room is short, the heading is dropped first. */
  private rows(waiting: readonly WaitingQuestion[], { width, height }: Size): readonly Row[] {
    const rows = waiting.slice(0, Math.min(height, MAX_ROWS)).flatMap((each) => this.row(each, width));
    const all = [...this.heading(waiting.length, width), ...rows];
    return all.slice(Math.max(0, all.length - height));
  }

  private heading(waiting: number, width: number): readonly Row[] {
    const { ui, session } = this;
    const busy = session.state?.awaitingReport ? subThreadsOf(ui.hosts, session) : [];
    const working = busy.filter(({ summary }) => summary.status === 'working').length;
    if (working + waiting === 0) return [];
    const keys =
      session.summary.questions.length === 0 ? focusKeysOf(ui, this.composer) : `${ui.hint('thread-menu')} o`;
    return ui.parts.draw(`strip ${session.key}`, <StripHeading {...{ working, waiting, keys }} />, width);
  }

  private row(waiting: WaitingQuestion, width: number): readonly Row[] {
    const { session, question } = waiting;
    const onAction = (action: WaitingAction): void => {
      const answer = action !== 'open' && verdictAnswer(question, action);
      if (answer) this.ui.attempt(this.answer(waiting, answer));
      else this.open(waiting);
    };
    const row = <WaitingRow name={session.name} question={question} width={width} onAction={onAction} />;
    return this.ui.parts.draw(`waiting ${session.key}`, row, width);
  }

  private open(waiting: WaitingQuestion | undefined): void {
    this.close();
    if (!waiting) return;
    const { session, question } = waiting;
    const asker = question.asker ? `${session.name} › ${question.asker}` : session.name;
    if (this.last?.question.id !== question.id)
      this.last = new QuestionView(this.ui, { ...question, asker }, (answer) => this.answer(waiting, answer));
    this.last.guard.reset(this.shown.first === question.id ? this.shown.since : undefined);
    this.focus.enterQuestion('strip', this.last);
  }

  private answer({ session, question }: WaitingQuestion, answer: Answer): Promise<unknown> {
    this.close();
    this.shown = { ...this.shown, since: Date.now() };
    return session.call('answer', { question: question.id, answer });
  }
}
