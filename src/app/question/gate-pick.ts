// The pick of a gate's row, which comes before its answer.
import { pressRow, type Selection } from '../../gate/machine.ts';
import { answerWord } from '../../question/answer.ts';
import type { Answer, Choice, Question, TypedRow } from '../../question/question.ts';
import type { GateStatus } from './footer.ts';

/** This screen's pick of a gate's row. One press picks, and a second one answers. */
export class GatePick {
  protected picked: string | undefined;
  protected pointed: TypedRow | undefined;

  constructor(
    readonly question: Question,
    private readonly onAnswer: (answer: Answer) => void,
  ) {}

  get selection(): Selection {
    return { picked: this.picked };
  }

  get status(): GateStatus {
    const { picked, held } = this.selection;
    return { picked: this.wordOf(picked), held: this.wordOf(held), pointed: this.pointed };
  }

  /** A click or Enter. */
  press(choice: Choice): void {
    if (pressRow(this.selection, choice.key) === 'answer') this.answer(choice.key);
    else this.pick(choice);
  }

  /** A row's own key only ever picks, so a key that repeats sends nothing. */
  pick({ key }: Choice): void {
    this.picked = key;
    this.pointed = undefined;
  }

  point(row: TypedRow): void {
    this.picked = undefined;
    this.pointed = row;
  }

  protected answer(key: string): void {
    this.onAnswer([{ keys: [key] }]);
  }

  protected wordOf(key: string | undefined): string | undefined {
    const choice = this.question.steps[0]?.choices.find((row) => row.key === key);
    return choice && answerWord(choice);
  }
}
