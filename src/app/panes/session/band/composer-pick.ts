import { offeredKey, type Selection, type ShownGate } from '../../../../gate/machine.ts';
import type { Choice, Question, TypedRow } from '../../../../question/question.ts';
import type { Pane } from '../../../ui.ts';
import type { GateStanding } from './footer.ts';
import { GatePick } from './gate-pick.ts';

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

  override get standing(): GateStanding {
    const { state } = this.pane.session;
    const isBusy = state?.turn !== undefined;
    return { ...super.standing, dropped: this.drawn?.dropped, isBusy, hasComposer: true };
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
