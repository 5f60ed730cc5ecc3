import type { GateState } from '../gate/machine.ts';
import { answerWord } from '../question/answer.ts';
import type { Message } from './message.ts';

/** The question that a typed message answered, and the head of the row that it names, if it names one. */
export interface TypedAnswer {
  readonly question: string;
  readonly label?: string;
}

/** For a message that Claude Code is taking. Between turns its gate has already left the band. */
export function typedAnswer(gate: GateState, message: Message, opensTurn: boolean): TypedAnswer | undefined {
  const step = (gate.up ?? (opensTurn ? gate.answered : undefined))?.gate.step;
  const isCommand = !message.literal && message.text.startsWith('/');
  if (!step || message.origin.kind !== 'user' || isCommand) return undefined;
  const typed = message.text.trim();
  const row =
    step.choices.find(({ key }) => key === typed) ??
    step.choices.find((choice) => answerWord(choice).toLowerCase() === typed.toLowerCase());
  return { question: step.title, label: row?.head };
}
