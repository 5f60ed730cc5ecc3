import type { Answer, Question } from '../../../../question/question.ts';
import type { MouseInput, TypedInput } from '../../../../screen/input/events.ts';
import type { Size, View } from '../../../../screen/rows.ts';
import type { Pane, PanePart } from '../../../ui.ts';
import { ComposerPick } from './composer-pick.ts';
import { QuestionView } from './question-view.tsx';

const NOTHING: View = { rows: [] };

/** The command that gives the keyboard to a pane's question, whatever its composer holds. */
export const GO_TO_QUESTION = 'go-to-question';

/** The keys that reach a pane's question now. */
export const reachKeysOf = ({ ui, composer }: Pane): string => (composer.hasOwnText ? ui.hint(GO_TO_QUESTION) : 'Tab');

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
    return view?.draw(size, view === this.keyboardFor, waiting, reachKeysOf(this.pane)) ?? NOTHING;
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
