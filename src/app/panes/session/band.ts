import { offeredKey, type Selection, type ShownGate } from '../../../gate/machine.ts';
import type { Answer, Choice, Question, TypedRow } from '../../../question/question.ts';
import type { MouseInput, TypedInput } from '../../../screen/input/events.ts';
import type { Size, View } from '../../../screen/rows.ts';
import type { GateStatus } from '../../question/footer.ts';
import { GatePick } from '../../question/gate-pick.ts';
import { QuestionView } from '../../question/question-view.tsx';
import type { Pane, PanePart } from '../../ui.ts';

const NOTHING: View = { rows: [] };

/** The command that gives the keyboard to a pane's question, whatever its composer holds. */
export const GO_TO_QUESTION = 'go-to-question';

/** The keys that reach a pane's question now. */
export const focusKeysOf = ({ ui, composer }: Pane): string => (composer.hasOwnText ? ui.hint(GO_TO_QUESTION) : 'Tab');

/**
 * The session's oldest question, above its composer. The keyboard is given to one question, never to the band as such,
 * so a key that was meant for one can't answer the next.
 */
export class Band implements PanePart {
  private view: QuestionView | undefined;
  private pick: ComposerPick | undefined;
  private keyboardFor: QuestionView | undefined;
  private pressedOn: QuestionView | undefined;

  constructor(private readonly pane: Pane) {}

  get hasKeyboard(): boolean {
    const view = this.follow();
    return view !== undefined && view === this.keyboardFor;
  }

  takeKeyboard(): void {
    this.keyboardFor = this.follow();
  }

  release(): void {
    this.keyboardFor = undefined;
  }

  draw(size: Size, focused: boolean): View {
    if (!focused) this.release();
    const view = this.follow();
    const waiting = this.pane.session.summary.questions.length - 1;
    return view?.draw(size, view === this.keyboardFor, waiting, focusKeysOf(this.pane)) ?? NOTHING;
  }

  handle(input: TypedInput): boolean {
    const key = input.type === 'key' ? input.name : undefined;
    if (!this.hasKeyboard) return this.handleInComposer(key);
    if (this.view?.handle(input)) return true;
    this.release();
    const pending = this.view?.takePendingKeys() ?? [];
    // They may have picked a gate's row, which then gives way to what was typed.
    if (pending.length > 0) this.pane.composer.withdrawOffer();
    this.pane.composer.type(pending);
    return key === 'escape' || key === 'tab';
  }

  mouse(input: MouseInput): boolean {
    const { action } = input;
    const view = this.follow();
    if (action === 'wheel-up' || action === 'wheel-down') {
      view?.wheel(action === 'wheel-up' ? -1 : 1);
      return true;
    }
    if (action === 'press') this.pressedOn = view?.guard.takesClicks && view.hasTextAt(input) ? view : undefined;
    if (action !== 'release') return false;
    // A click counts only if the button also went down on this question.
    const isMeant = view !== undefined && view === this.pressedOn;
    this.pressedOn = undefined;
    if (isMeant) this.keyboardFor = view;
    return !isMeant;
  }

  private handleInComposer(key: string | undefined): boolean {
    if (!this.view || this.pane.composer.isCompleting) return false;
    if (key === 'enter') return this.pick?.send() ?? false;
    if (key === 'escape' && !this.pane.composer.vim?.takesEscape) this.pick?.adoptHeld();
    if (key !== 'tab' || this.pane.composer.takesTab) return false;
    this.takeKeyboard();
    return true;
  }

  /** Catches up with the session's questions, and returns the view of the first. */
  private follow(): QuestionView | undefined {
    const { questions } = this.pane.session.summary;
    this.followGate(questions.find(({ kind }) => kind === 'gate'));
    const [question] = questions;
    if (question?.id !== this.view?.question.id) this.view = question && this.createView(question);
    return this.view;
  }

  private followGate(gate: Question | undefined): void {
    if (gate?.id !== this.pick?.question.id) {
      this.pick?.end();
      this.pick = gate && new ComposerPick(this.pane, gate);
    }
    this.pick?.mirror();
  }

  private createView(question: Question): QuestionView {
    const gate = question.kind === 'gate' ? this.pick : undefined;
    return new QuestionView(this.pane.ui, question, (answer) => this.answer(question, answer), gate);
  }

  private answer({ id }: Question, answer: Answer): Promise<unknown> {
    this.release();
    return this.pane.session.call('answer', { question: id, answer });
  }
}

/** A pick in a pane. It shows in the composer, over any draft, and its answer can be held while Claude works. */
export class ComposerPick extends GatePick {
  private offered: string | undefined;
  /** What this screen has asked of the server, shown until the server's own word replaces `before`. */
  private expected: { readonly before: ShownGate | undefined; readonly held?: string } | undefined;

  constructor(
    private readonly pane: Pane,
    question: Question,
  ) {
    super(question, (answer) => {
      pane.band.release();
      this.request(this.picked, pane.session.call('answer', { question: question.id, answer }));
    });
  }

  override get selection(): Selection {
    const isAwaited = this.expected !== undefined && this.expected.before === this.drawn;
    return { picked: this.picked, held: isAwaited ? this.expected?.held : this.drawn?.held };
  }

  override get status(): GateStatus {
    const { state } = this.pane.session;
    const isBusy = state?.turn !== undefined;
    return { ...super.status, dropped: this.drawn?.dropped, isBusy, hasComposer: true };
  }

  override pick(choice: Choice): void {
    if (this.selection.held !== undefined)
      this.request(undefined, this.pane.session.call('releaseGate', { question: this.question.id }));
    super.pick(choice);
    this.mirror();
  }

  override point(row: TypedRow): void {
    super.point(row);
    this.pane.band.release();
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
    if (this.offered !== undefined && this.pane.composer.offered === undefined) this.picked = undefined;
    this.offer(this.wordOf(offeredKey(this.selection)));
  }

  /** The gate has gone. */
  end(): void {
    this.offer(undefined);
  }

  private get drawn(): ShownGate | undefined {
    return this.pane.session.state?.gate.up;
  }

  private offer(word: string | undefined): void {
    if (word === this.offered) return;
    this.offered = word;
    if (word === undefined) this.pane.composer.withdrawOffer();
    else this.pane.composer.offer(word);
    this.pane.ui.redraw();
  }

  private request(held: string | undefined, call: Promise<unknown>): void {
    this.expected = { before: this.drawn, held };
    this.mirror();
    this.pane.ui.attempt(
      call.catch((error: unknown) => {
        this.expected = undefined;
        throw error;
      }),
    );
  }
}
