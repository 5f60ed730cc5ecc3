import type { Answer, Choice, QuestionDraft } from '../../question/question.ts';
import { type Prompt, refusal, refusalChoice } from './permission.ts';
import { type ToolInput, toolCallOf } from './tools.ts';

const CHOICES: readonly Choice[] = [
  { key: 'y', word: 'yes', head: 'Yes, and ask before each edit', verdict: 'allow' },
  { key: 'a', word: 'accept', head: 'Yes, and accept its edits' },
  { key: 'u', word: 'auto', head: 'Yes, in auto mode' },
  refusalChoice('No, keep planning', 'What should change?'),
];

/** The `ExitPlanMode` tool. */
export function planPrompt(input: ToolInput): Prompt {
  const { details } = toolCallOf('ExitPlanMode', input);
  return {
    question: {
      kind: 'plan',
      summary: 'has a plan to approve',
      steps: [{ title: 'Go ahead with this plan?', details, choices: CHOICES }],
    },
    decide: ([answer]) => {
      const key = answer?.keys[0];
      if (key !== 'y' && key !== 'a' && key !== 'u')
        return refusal('The user wants you to keep planning.', answer?.text);
      const mode = key === 'a' ? 'acceptEdits' : 'default';
      return {
        behavior: 'allow',
        updatedInput: input,
        updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }],
      };
    },
  };
}

/** That row approves the plan in the mode that asks first, and leaves the switch to the session. */
export const wantsAutoMode = ({ kind }: QuestionDraft, answer: Answer | undefined): boolean =>
  kind === 'plan' && answer?.[0]?.keys[0] === 'u';
