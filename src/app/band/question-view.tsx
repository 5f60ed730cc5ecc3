import { type BandAction, BandRule, bandRows } from '../../components/band.tsx';
import { matchKey, type Spelling } from '../../question/keys.ts';
import type { Answer, Question, Step } from '../../question/question.ts';
import type { KeyInput, TypedInput } from '../../screen/input/events.ts';
import type { Row, Size, View } from '../../screen/rows.ts';
import type { Ui } from '../ui.ts';
import { AMEND_COMMAND, amend, amendmentOf } from './amend.ts';
import { Answering } from './answering.ts';
import { gateFooter, questionFooter } from './footer.ts';
import { GatePick } from './gate-pick.ts';
import { type BandLayout, type BandState, layoutBand } from './layout.ts';

/** A click this soon after a question appears was aimed at whatever stood there before. */
export const CLICK_GUARD_MS = 500;
const WHEEL_LINES = 3;
const CHORD = /^(ctrl|alt)\+/;

let views = 0;

/** One question on the screen: in a pane's band, in a dialog or in the inbox. */
export class QuestionView {
  private readonly partKey = `question:${views++}`;
  private readonly answering: Answering;
  private scrolled: { readonly step: Step; readonly top: number } | undefined;
  private spill = 0;
  private spelling: Spelling | undefined;
  private shownAt: number | undefined;
  /** Keys before this time were meant for the editor, such as one Enter too many after `:wq`. */
  private deafUntil = 0;
  private frame: { readonly size: Size; readonly hasKeyboard: boolean; readonly waiting: number } | undefined;
  private cached: { readonly signature: string; readonly step: Step; readonly layout: BandLayout } | undefined;
  private drawn: { readonly layout: BandLayout; readonly rows: readonly Row[] } | undefined;

  constructor(
    private readonly ui: Pick<Ui, 'parts' | 'keymap' | 'hint' | 'handOver' | 'attempt'>,
    readonly question: Question,
    onAnswer: (answer: Answer) => void,
    private readonly gate = question.kind === 'gate' ? new GatePick(question, onAnswer) : undefined,
  ) {
    this.answering = new Answering(question, onAnswer, gate);
  }

  /** Whether the question has been on this screen long enough for a click to be meant for it. */
  get takesClicks(): boolean {
    return this.shownAt !== undefined && Date.now() - this.shownAt >= CLICK_GUARD_MS;
  }

  /** `waiting` is the number of questions behind this one. */
  draw(size: Size, hasKeyboard: boolean, waiting = 0): View {
    this.frame = { size, hasKeyboard, waiting };
    const layout = this.layout();
    if (!layout) return { rows: [] };
    if (layout.pages) this.shownAt ??= Date.now();
    const rule = layout.picture.rule && <BandRule {...layout.picture.rule} hasKeyboard={hasKeyboard} />;
    const ruleRows = rule ? this.ui.parts.draw(this.partKey, rule, size.width) : [];
    if (this.drawn?.layout !== layout)
      this.drawn = { layout, rows: [...ruleRows, ...bandRows(layout.picture, this.click)] };
    return { rows: this.drawn.rows, cursor: hasKeyboard ? layout.caret : undefined };
  }

  /** Leaves alone Esc and Tab, chords, and a paste that has no text field to go to. */
  handle(input: TypedInput): boolean {
    const isHidden = this.frame !== undefined && !this.layout()?.pages;
    if (isHidden) return false;
    if (Date.now() < this.deafUntil) return input.type === 'paste' || !['escape', 'tab'].includes(input.name);
    const { field, amendable } = this.answering;
    if (input.type === 'paste') return field?.handle(input) ?? false;
    if (input.name === 'pageup' || input.name === 'pagedown') this.advance(input.name === 'pageup' ? -1 : 1);
    else if (amendable !== undefined && this.ui.keymap.direct(input.name)?.id === AMEND_COMMAND)
      this.ui.attempt(this.openEditor(amendable));
    else if (field?.handle(input)) return true;
    else if (input.name === 'enter') this.answering.enter();
    else if (!field) return this.handleMenuKey(input);
    else if (input.name === 'escape') this.answering.stopWriting();
    else return input.name !== 'tab' && !CHORD.test(input.name);
    return true;
  }

  wheel(by: 1 | -1): void {
    this.advance(by, WHEEL_LINES);
  }

  private openEditor(text: string): Promise<void> {
    this.deafUntil = Infinity;
    return amend(this.ui, this.question, text).finally(() => {
      this.deafUntil = Date.now() + CLICK_GUARD_MS;
    });
  }

  private handleMenuKey({ name, text }: KeyInput): boolean {
    const { cursor } = this.answering.progress;
    if (name === 'escape' || name === 'tab' || CHORD.test(name)) return false;
    if (name === 'up' || name === 'down') this.moveTo(cursor + (name === 'up' ? -1 : 1));
    else if (name === 'home' || name === 'end') this.moveTo(name === 'home' ? 0 : Infinity);
    else if (name === 'left') this.answering.goBack();
    else if (name === 'space' && this.answering.step.multiple) this.answering.press();
    else if (text) this.spell(text);
    return true;
  }

  private spell(text: string): void {
    const { choices } = this.answering.step;
    const { spelling, index, isFinal } = matchKey(choices, this.spelling, { text, at: Date.now() });
    this.spelling = spelling;
    const choice = index !== undefined && choices[index];
    if (!choice) return;
    this.moveTo(index);
    if (this.gate) this.gate.pick(choice);
    else if (isFinal) {
      this.spelling = undefined;
      this.answering.press();
    }
  }

  private readonly click = (action: BandAction): void => {
    if (!this.takesClicks) return;
    if (action.kind === 'press') {
      if (action.row !== this.answering.progress.cursor) this.moveTo(action.row);
      this.answering.press();
    } else if (action.kind === 'scroll') this.scroll(action.by);
    else this.turn(action.by);
  };

  private moveTo(row: number, spill = 0): void {
    this.answering.moveTo(row);
    this.spill = spill;
  }

  /** Goes through the text and the pages of rows as if they were one long page. */
  private advance(by: 1 | -1, lines?: number): void {
    if (by === 1 && !this.scroll(by, lines)) this.turn(by);
    if (by === -1 && !this.turn(by)) this.scroll(by, lines);
  }

  private scroll(by: 1 | -1, lines = Infinity): boolean {
    const page = this.layout()?.pages?.reading;
    if (!page) return false;
    const top = Math.max(0, Math.min(page.top + by * Math.min(lines, page.size), page.lastTop));
    this.scrolled = { step: this.answering.step, top };
    return top !== page.top;
  }

  private turn(by: 1 | -1): boolean {
    const place = this.layout()?.pages?.menu[by === 1 ? 'next' : 'previous'];
    if (place) this.moveTo(place.cursor, place.spill);
    return place !== undefined;
  }

  /** The same object until something that it shows has changed, so that the writer skips its rows. */
  private layout(): BandLayout | undefined {
    if (!this.frame) return undefined;
    const { size, hasKeyboard, waiting } = this.frame;
    this.answering.amend(amendmentOf(this.question));
    const state = this.state(hasKeyboard, waiting);
    const { step, progress, field, ...rest } = state;
    const signature = JSON.stringify([size, rest, { ...progress, writing: progress.writing?.key }, field?.(size)]);
    if (this.cached?.signature !== signature || this.cached.step !== step)
      this.cached = { signature, step, layout: layoutBand(state, size) };
    return this.cached.layout;
  }

  private state(hasKeyboard: boolean, waiting: number): BandState {
    const { step, progress, field } = this.answering;
    const { asker, steps } = this.question;
    const isOnPick = step.choices[progress.cursor]?.key === this.gate?.selection.picked;
    const position = [
      steps.length > 1 && `${progress.answers.length + 1} of ${steps.length}`,
      waiting > 0 && `${waiting} more waiting`,
    ];
    return {
      step,
      progress,
      hasKeyboard,
      selection: this.gate?.selection,
      top: this.scrolled?.step === step ? this.scrolled.top : 0,
      spill: this.spill,
      heading: asker ? `${asker} asks` : '',
      position: position.filter(Boolean).join(' · '),
      footer: this.gate
        ? gateFooter(this.gate.standing, hasKeyboard, isOnPick)
        : questionFooter(step, progress, hasKeyboard, step.isAmendable ? this.ui.hint(AMEND_COMMAND) : ''),
      field: field && ((size) => field.draw(size, { prompt: '› ', placeholder: progress.writing?.input?.prompt })),
    };
  }
}
