// The band, where a session's own question shows, and the pick of a gate's row in the composer.
import { offeredKey, type Selection, type ShownGate } from '../../../gate/machine.ts';
import type { Answer, Choice, Question, TypedRow } from '../../../question/question.ts';
import type { MouseInput, TypedInput } from '../../../screen/input/events.ts';
import type { Size, View } from '../../../screen/rows.ts';
import type { Session } from '../../model/session.ts';
import type { GateStatus } from '../../question/footer.ts';
import { GatePick } from '../../question/gate-pick.ts';
import type { QuestionUi } from '../../question/question-view.tsx';
import { QuestionView } from '../../question/question-view.tsx';
import type { Feedback } from '../../ui.ts';
import type { Composer } from './composer/composer.ts';
import type { KeyboardFocus } from './focus.ts';

const NOTHING: View = { rows: [] };

/** The command that gives the keyboard to a pane's question, whatever its composer holds. */
export const GO_TO_QUESTION = 'go-to-question';

/** The keys that reach a pane's question now. */
export const focusKeysOf = (ui: Pick<Feedback, 'hint'>, composer: Composer): string =>
  composer.hasOwnText ? ui.hint(GO_TO_QUESTION) : 'Tab';

/** The session's oldest question, above its composer. */
export class Band {
  private view: QuestionView | undefined;
  private pick: ComposerPick | undefined;
  private pressedOn: QuestionView | undefined;

  constructor(
    private readonly ui: QuestionUi,
    private readonly session: Session,
    private readonly focus: KeyboardFocus,
    private readonly composer: Composer,
  ) {}

  /** Catches up with the session's questions. One that has gone takes the keyboard with it: the next does not get it. */
  update(): void {
    const { questions } = this.session.summary;
    this.followGate(questions.find(({ kind }) => kind === 'gate'));
    const [question] = questions;
    if (question?.id === this.view?.question.id) return;
    this.focus.leaveQuestion('band');
    this.view = question && this.createView(question);
  }

  /** Returns whether there is a question to take it. */
  takeKeyboard(): boolean {
    this.update();
    if (this.view) this.focus.enterQuestion('band', this.view);
    return this.view !== undefined;
  }

  draw(size: Size): View {
    const waiting = this.session.summary.questions.length - 1;
    return this.view?.draw(size, this.focus.part === 'band', waiting, focusKeysOf(this.ui, this.composer)) ?? NOTHING;
  }

  handle(input: TypedInput): boolean {
    this.update();
    const key = input.type === 'key' ? input.name : undefined;
    const view = this.focus.questionIn('band');
    if (!view) return this.handleInComposer(key);
    if (view.handle(input)) return true;
    this.focus.leaveQuestion('band');
    const pending = view.takePendingKeys();
    // They may have picked a gate's row, which what was typed then replaces.
    if (pending.length > 0) this.composer.withdrawOffer();
    this.composer.type(pending);
    return key === 'escape' || key === 'tab';
  }

  mouse(input: MouseInput): boolean {
    const { action } = input;
    this.update();
    const { view } = this;
    if (action === 'wheel-up' || action === 'wheel-down') {
      view?.wheel(action === 'wheel-up' ? -1 : 1);
      return true;
    }
    if (action === 'press') this.pressedOn = view?.guard.takesClicks && view.hasTextAt(input) ? view : undefined;
    if (action !== 'release') return false;
    // A click counts only if the button also went down on this question.
    const isMeant = view !== undefined && view === this.pressedOn;
    this.pressedOn = undefined;
    if (isMeant) this.focus.enterQuestion('band', view);
    return !isMeant;
  }

  private handleInComposer(key: string | undefined): boolean {
    if (!this.view || this.composer.isCompleting) return false;
    if (key === 'enter') return this.pick?.send() ?? false;
    if (key === 'escape' && !this.composer.vim?.takesEscape) this.pick?.adoptHeld();
    if (key !== 'tab' || this.composer.takesTab) return false;
    this.takeKeyboard();
    return true;
  }

  private followGate(gate: Question | undefined): void {
    if (gate?.id !== this.pick?.question.id) {
      this.pick?.end();
      this.pick = gate && new ComposerPick(this.ui, this.session, this.focus, this.composer, gate);
    }
    this.pick?.mirror();
  }

  private createView(question: Question): QuestionView {
    const gate = question.kind === 'gate' ? this.pick : undefined;
    return new QuestionView(this.ui, question, (answer) => this.answer(question, answer), gate);
  }

  private answer({ id }: Question, answer: Answer): Promise<unknown> {
    this.focus.leaveQuestion('band');
    return this.session.call('answer', { question: id, answer });
  }
}

/** A pick in a pane. It shows in the composer, over any draft, and its answer can be held while Claude works. */
class ComposerPick extends GatePick {
  private offered: string | undefined;
  /** What this screen has asked of the server, shown until the server's own word replaces `before`. */
  private expected: { readonly before: ShownGate | undefined; readonly held?: string } | undefined;

  constructor(
    private readonly ui: QuestionUi,
    private readonly session: Session,
    private readonly focus: KeyboardFocus,
    private readonly composer: Composer,
    question: Question,
  ) {
    super(question, (answer) => {
      focus.leaveQuestion('band');
      this.request(this.picked, session.call('answer', { question: question.id, answer }));
    });
  }

  override get selection(): Selection {
    const isAwaited = this.expected !== undefined && this.expected.before === this.drawn;
    return { picked: this.picked, held: isAwaited ? this.expected?.held : this.drawn?.held };
  }

  override get status(): GateStatus {
    const { state } = this.session;
    const isBusy = state?.turn !== undefined;
    return { ...super.status, dropped: this.drawn?.dropped, isBusy, hasComposer: true };
  }

  override pick(choice: Choice): void {
    if (this.selection.held !== undefined)
      this.request(undefined, this.session.call('releaseGate', { question: this.question.id }));
    super.pick(choice);
    this.mirror();
  }

  override point(row: TypedRow): void {
    super.point(row);
    this.focus.leaveQuestion('band');
    this.mirror();
  }

  /** Enter in the composer. Returns whether the pick was there to send. */
  send(): boolean {
    const key = offeredKey(this.selection);
    if (key !== undefined) this.answer(key);
    return key !== undefined;
  }

  /** The screen that interrupts gets a held answer back as its pick, whichever screen held it. */
  adoptHeld(): void {
    this.picked = this.selection.held ?? this.picked;
  }

  /** Brings the composer in line with the pick. Once edited, the text is the user's own and the pick is over. */
  mirror(): void {
    if (this.offered !== undefined && this.composer.offered === undefined) this.picked = undefined;
    this.offer(this.wordOf(offeredKey(this.selection)));
  }

  /** The gate has gone. */
  end(): void {
    this.offer(undefined);
  }

  private get drawn(): ShownGate | undefined {
    return this.session.state?.gate.up;
  }

  private offer(word: string | undefined): void {
    if (word === this.offered) return;
    this.offered = word;
    if (word === undefined) this.composer.withdrawOffer();
    else this.composer.offer(word);
    this.ui.redraw();
  }

  private request(held: string | undefined, call: Promise<unknown>): void {
    this.expected = { before: this.drawn, held };
    this.mirror();
    this.ui.attempt(
      call.catch((error: unknown) => {
        this.expected = undefined;
        throw error;
      }),
    );
  }
}
