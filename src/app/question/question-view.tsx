// The question view: draws a question, and turns keys and clicks into its answer.
import { type BandAction, BandRule, bandRows } from '../../components/band.tsx';
import { ALT_PREFIX } from '../../editor/keys.ts';
import { type KeyMatch, type KeySequence, matchKey } from '../../question/keys.ts';
import type { Answer, Question, Step } from '../../question/question.ts';
import type { KeyInput, TypedInput } from '../../screen/input/events.ts';
import { latinKey } from '../../screen/input/keys.ts';
import { spansWidth } from '../../screen/measure.ts';
import type { Point, Row, Size, View } from '../../screen/rows.ts';
import type { CommandRunner, Feedback, Renderer, TerminalAccess } from '../ui.ts';
import { AMEND_COMMAND, Answering, amend, amendmentOf } from './answering.ts';
import { gateFooter, questionFooter, SENDING_FOOTER } from './footer.ts';
import { GatePick } from './gate-pick.ts';
import { GUARD_MS, Guard } from './guard.ts';
import { type BandLayout, type BandState, type Footer, layoutBand } from './layout.ts';

const WHEEL_LINES = 3;
const CHORD = /^(ctrl|alt)\+/;

export type QuestionUi = Pick<Renderer, 'parts' | 'redraw'> &
  Feedback &
  Pick<CommandRunner, 'keymap'> &
  Pick<TerminalAccess, 'handOff'>;

let views = 0;

/** One question on the screen: in a pane's band, in a dialog or in the inbox. */
export class QuestionView {
  private readonly partKey = `question:${views++}`;
  private readonly answering: Answering;
  private scrolled: { readonly step: Step; readonly top: number } | undefined;
  private spill = 0;
  private sequence: KeySequence | undefined;
  readonly guard = new Guard();
  private readonly gate: GatePick | undefined;
  /** Letters that have answered nothing yet, and may turn out to be the start of a message. */
  private pending: KeyInput[] = [];
  /** The last letter was a row's, but did not press it. Any other letter after it is typing. */
  private unpressed: string | undefined;
  private isMenu = false;
  private isSending = false;
  /** Keys are ignored until this time. They were meant for the editor, such as one Enter too many after `:wq`. */
  private ignoreKeysUntil = 0;
  private frame:
    | { readonly size: Size; readonly hasKeyboard: boolean; readonly waiting: number; readonly focusKeys: string }
    | undefined;
  private cached: { readonly signature: string; readonly step: Step; readonly layout: BandLayout } | undefined;
  private drawn: { readonly layout: BandLayout; readonly rows: readonly Row[] } | undefined;

  /** If `onAnswer` fails, its error shows and the question can be answered again. */
  constructor(
    private readonly ui: QuestionUi,
    readonly question: Question,
    private readonly onAnswer: (answer: Answer) => Promise<unknown>,
    gate?: GatePick,
  ) {
    this.gate = gate ?? (question.kind === 'gate' ? new GatePick(question, this.send) : undefined);
    this.answering = new Answering(question, this.send, this.gate);
  }

  /** For a menu that the last key asked for: its rows are known by heart, so their keys work at once. */
  useAsMenu(): void {
    this.isMenu = true;
  }

  /** Gives up the letters that came before one that was no row's, for the composer to type. */
  takePendingKeys(): KeyInput[] {
    const { pending } = this;
    [this.pending, this.unpressed, this.sequence] = [[], undefined, undefined];
    return pending;
  }

  /** Whether there is more than blank space at a point of the view that was drawn last. */
  hasTextAt({ x, y }: Point): boolean {
    return x < spansWidth(this.drawn?.rows[y]?.spans ?? []);
  }

  /** `waiting` is the number of questions behind this one, and `focusKeys` the keys that give it the keyboard. */
  draw(size: Size, hasKeyboard: boolean, waiting = 0, focusKeys = 'Tab'): View {
    this.frame = { size, hasKeyboard, waiting, focusKeys };
    if (!hasKeyboard) this.takePendingKeys();
    const layout = this.layout();
    if (!layout) return { rows: [] };
    if (layout.pages) this.guard.noteShown();
    const rule = layout.picture.rule && <BandRule {...layout.picture.rule} hasKeyboard={hasKeyboard} />;
    const ruleRows = rule ? this.ui.parts.draw(this.partKey, rule, size.width) : [];
    if (this.drawn?.layout !== layout)
      this.drawn = { layout, rows: [...ruleRows, ...bandRows(layout.picture, this.click)] };
    return { rows: this.drawn.rows, cursor: hasKeyboard ? layout.caret : undefined };
  }

  /** Leaves alone Esc and Tab, chords, a letter that is no row's, and a paste that has no text field to go to. */
  handle(input: TypedInput): boolean {
    const isHidden = this.frame !== undefined && !this.layout()?.pages;
    if (isHidden) return false;
    if (Date.now() < this.ignoreKeysUntil) return input.type === 'paste' || !['escape', 'tab'].includes(input.name);
    const { field, amendable } = this.answering;
    if (input.type === 'paste') return field?.handle(input) ?? false;
    if (!input.text) this.takePendingKeys();
    if (input.name === 'pageup' || input.name === 'pagedown') this.advance(input.name === 'pageup' ? -1 : 1);
    else if (amendable !== undefined && this.ui.keymap.direct(input.name)?.id === AMEND_COMMAND)
      this.ui.attempt(this.openEditor(amendable));
    else if (field?.handle(input)) return true;
    else if (input.name === 'enter') this.pressKey(input, () => this.answering.enter());
    else if (!field) return this.handleMenuKey(input);
    else if (input.name === 'escape') this.answering.stopWriting();
    // As in the composer, a Tab within a text goes nowhere else.
    else if (input.name === 'tab') return field.text !== '';
    else return input.name === ALT_PREFIX || !CHORD.test(input.name);
    return true;
  }

  wheel(by: 1 | -1): void {
    this.advance(by, WHEEL_LINES);
  }

  private openEditor(text: string): Promise<void> {
    this.ignoreKeysUntil = Infinity;
    return amend(this.ui, this.question, text).finally(() => {
      this.ignoreKeysUntil = Date.now() + GUARD_MS;
    });
  }

  private handleMenuKey(key: KeyInput): boolean {
    const { name, text } = key;
    const { cursor } = this.answering.progress;
    if (name === 'escape' || name === 'tab' || CHORD.test(name)) return false;
    if (name === 'up' || name === 'down') this.moveTo(cursor + (name === 'up' ? -1 : 1));
    else if (name === 'home' || name === 'end') this.moveTo(name === 'home' ? 0 : Infinity);
    else if (name === 'left') this.answering.goBack();
    else if (name === 'space' && this.answering.step.multiple) this.pressKey(key, () => this.answering.press());
    else if (text) return this.spell(key, text);
    return true;
  }

  private spell(key: KeyInput, text: string): boolean {
    const { choices } = this.answering.step;
    // Only a gate's key leaves the keyboard here for the rest of its word.
    const names = this.gate ? choices : choices.map(({ key }) => ({ key }));
    const match = (each: string): KeyMatch | undefined =>
      matchKey(names, this.sequence, { text: each, at: Date.now() });
    const exact = match(text);
    const found = exact ?? match(latinKey(text));
    if (!found || (this.unpressed ?? text) !== text) return false;
    this.pending.push(key);
    this.unpressed = text;
    // The key of `y` types the first letter of "нет", so a Cyrillic letter only moves the cursor, and Enter answers.
    this.pressKey(key, () => this.choose(found, exact !== undefined || this.isMenu));
    return true;
  }

  private choose({ sequence, index, isFinal }: KeyMatch, mayAnswer: boolean): void {
    this.sequence = sequence;
    if (this.gate || mayAnswer) this.unpressed = undefined;
    const choice = index !== undefined && this.answering.step.choices[index];
    if (!choice) return;
    this.moveTo(index);
    if (this.gate) this.gate.pick(choice);
    else if (isFinal && mayAnswer) {
      this.takePendingKeys();
      this.answering.press();
    }
  }

  private pressKey(key: KeyInput, press: () => void): void {
    if (this.isMenu || this.guard.takesKey(key)) this.act(press);
    else this.ui.toast('That key came too soon to answer. Wait a moment, then press it again.');
  }

  private act(press: () => void): void {
    const { step } = this.answering;
    if (this.isSending) this.ui.toast('Your first answer is already on its way.', 'warning');
    else press();
    if (this.answering.step !== step) this.guard.noteStep();
  }

  private readonly send = (answer: Answer): void => {
    this.isSending = true;
    const sent = this.onAnswer(answer).then(
      () => {
        // A gate outlasts an answer that is held, and may need another.
        if (this.gate) this.isSending = false;
      },
      (error: unknown) => {
        this.isSending = false;
        throw error;
      },
    );
    this.ui.attempt(sent);
  };

  private readonly click = (action: BandAction): void => {
    if (!this.guard.takesClicks) return;
    this.takePendingKeys();
    if (action.kind === 'press') {
      if (action.row !== this.answering.progress.cursor) this.moveTo(action.row);
      this.act(() => this.answering.press());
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
    const page = this.layout()?.pages?.prose;
    if (!page) return false;
    const top = Math.max(0, Math.min(page.top + by * Math.min(lines, page.size), page.lastTop));
    this.scrolled = { step: this.answering.step, top };
    return top !== page.top;
  }

  private turn(by: 1 | -1): boolean {
    const start = this.layout()?.pages?.menu[by === 1 ? 'next' : 'previous'];
    if (start) this.moveTo(start.cursor, start.spill);
    return start !== undefined;
  }

  /** The same object until something that it shows has changed, so that the writer skips its rows. */
  private layout(): BandLayout | undefined {
    if (!this.frame) return undefined;
    const { size, hasKeyboard, waiting, focusKeys } = this.frame;
    this.answering.amend(amendmentOf(this.question));
    const state = this.state(hasKeyboard, waiting, focusKeys);
    const { step, progress, field, ...rest } = state;
    const signature = JSON.stringify([size, rest, { ...progress, writing: progress.writing?.key }, field?.(size)]);
    if (this.cached?.signature !== signature || this.cached.step !== step)
      this.cached = { signature, step, layout: layoutBand(state, size) };
    return this.cached.layout;
  }

  private state(hasKeyboard: boolean, waiting: number, focusKeys: string): BandState {
    const { step, progress, field } = this.answering;
    const { asker, steps } = this.question;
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
      footer: this.footer(hasKeyboard ? undefined : focusKeys),
      field: field && ((size) => field.draw(size, { prompt: '› ', placeholder: progress.writing?.input?.prompt })),
    };
  }

  private footer(focusKeys: string | undefined): Footer {
    const { step, progress } = this.answering;
    if (this.isSending) return SENDING_FOOTER;
    if (!this.gate)
      return questionFooter(step, progress, focusKeys, step.isAmendable ? this.ui.hint(AMEND_COMMAND) : '');
    return gateFooter(this.gate.status, focusKeys, step.choices[progress.cursor]?.key === this.gate.selection.picked);
  }
}
