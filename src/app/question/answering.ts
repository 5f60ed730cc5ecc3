// The state of an answer in progress, and the user's edits to what a question asks about.
import {
  beginStep,
  chooseRow,
  finishTicking,
  finishWriting,
  menuRows,
  type Progress,
  reopenStep,
  type StepOutcome,
} from '../../question/progress.ts';
import type { Answer, Choice, Question, Step } from '../../question/question.ts';
import { Refusal } from '../../system/refusal.ts';
import { printable } from '../../text/printable.ts';
import { editExternally } from '../input/external-editor.ts';
import { TextField } from '../input/text-field.ts';
import type { TerminalAccess } from '../ui.ts';
import type { GatePick } from './gate-pick.ts';

/** One user's way through the steps of a question, with the texts written on the way. */
export class Answering {
  step: Step;
  progress: Progress;
  private readonly fields = new Map<Choice, TextField>();
  private amended: string | undefined;

  constructor(
    private readonly question: Question,
    private readonly onAnswer: (answer: Answer) => void,
    private readonly gate?: GatePick,
  ) {
    this.step = question.steps[0] ?? { title: question.summary, choices: [] };
    this.progress = beginStep(this.step);
  }

  /** The text being written. It is kept when the user looks at the rows again. */
  get field(): TextField | undefined {
    const { writing } = this.progress;
    if (writing && !this.fields.has(writing))
      this.fields.set(writing, new TextField(writing.input?.initial, { multiline: true }));
    return writing && this.fields.get(writing);
  }

  /** What the user may change before answering. */
  get amendable(): string | undefined {
    const [first] = this.step.details ?? [];
    return this.step.isAmendable && first?.kind !== 'diff' ? (this.amended ?? first?.text) : undefined;
  }

  amend(text: string | undefined): void {
    if (text === undefined || text === this.amended || !this.step.isAmendable) return;
    const [, ...others] = this.step.details ?? [];
    const title = `${this.question.steps[this.progress.answers.length]?.title} (edited by you)`;
    this.amended = text;
    this.step = { ...this.step, title, details: [{ kind: 'markdown', text: printable(text) }, ...others] };
  }

  moveTo(row: number): void {
    this.progress = { ...this.progress, cursor: Math.max(0, Math.min(row, menuRows(this.step).length - 1)) };
  }

  press(): void {
    const row = menuRows(this.step)[this.progress.cursor];
    if (row?.kind === 'typed') this.gate?.point(row.typed);
    else if (row?.kind === 'done') this.apply(finishTicking(this.progress));
    else if (row && this.gate) this.gate.press(row.choice);
    else if (row) this.apply(chooseRow(this.step, this.progress, row.choice));
  }

  enter(): void {
    const { writing, ticked, cursor } = this.progress;
    const choice = this.step.choices[cursor];
    const endsTicking = ticked.length > 0 && !choice?.input && !choice?.verdict;
    if (writing) this.apply(finishWriting(this.progress, writing, this.field?.text ?? ''));
    else if (endsTicking) this.apply(finishTicking(this.progress));
    else this.press();
  }

  stopWriting(): void {
    this.progress = { ...this.progress, writing: undefined };
  }

  goBack(): void {
    const step = this.question.steps[this.progress.answers.length - 1];
    if (step) [this.step, this.progress] = [step, reopenStep(step, this.progress)];
  }

  private apply(outcome: StepOutcome): void {
    if ('progress' in outcome) {
      this.progress = outcome.progress;
      return;
    }
    const answers = [...this.progress.answers, { ...outcome.answer, amended: this.amended }];
    const next = this.question.steps[answers.length];
    if (next) [this.step, this.progress, this.amended] = [next, beginStep(next, answers), undefined];
    else this.onAnswer(answers);
  }
}

/** The command whose key does this while a question has the keyboard. */
export const AMEND_COMMAND = 'edit-draft';

/** By the question's id, since the band, the inbox and a thread's strip each make their own view of it. */
const amendments = new Map<string, string>();

export const amendmentOf = ({ id }: Question): string | undefined => amendments.get(id);

/** Lets the user change what is being decided in their own editor. The question stays open. */
export async function amend(ui: Pick<TerminalAccess, 'handOff'>, { id }: Question, text: string): Promise<void> {
  const edited = await ui.handOff(() => editExternally(text.replace(/\n$/, ''), process.env));
  if (!edited.trim()) throw new Refusal('The editor left no text, so nothing was changed.');
  if (edited.trimEnd() !== text.trimEnd()) amendments.set(id, `${edited}\n`);
}
