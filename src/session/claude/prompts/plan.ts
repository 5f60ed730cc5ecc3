// The prompt that approves a plan and leaves plan mode.
import type { Answer, Choice, QuestionDraft } from '../../../question/question.ts';
import type { SessionEvent } from '../../events.ts';
import { type ToolInput, toolCallOf } from '../tools.ts';
import { denial, denyChoice, type Prompt } from './permission.ts';

const CHOICES: readonly Choice[] = [
  { key: 'y', word: 'yes', head: 'Yes, and ask before each edit', verdict: 'allow' },
  { key: 'a', word: 'accept', head: 'Yes, and accept its edits' },
  { key: 'u', word: 'auto', head: 'Yes, in auto mode' },
  denyChoice('No, keep planning', 'What should change?'),
];

/** The `ExitPlanMode` tool. */
export function planPrompt(input: ToolInput): Prompt {
  const { details } = toolCallOf('ExitPlanMode', input);
  return {
    question: {
      kind: 'plan',
      summary: 'has a plan to approve',
      steps: [
        { title: 'Go ahead with this plan?', details, choices: CHOICES, isAmendable: typeof input.plan === 'string' },
      ],
    },
    decide: ([answer]) => {
      const key = answer?.keys[0];
      const plan = answer?.amended;
      const edit = plan ? ` They edited the plan, so write their version to its file first:\n\n${plan}\n` : '';
      if (key !== 'y' && key !== 'a' && key !== 'u')
        return denial(`The user wants you to keep planning.${edit}`, answer?.text);
      const mode = key === 'a' ? 'acceptEdits' : 'default';
      return {
        behavior: 'allow',
        updatedInput: plan ? { ...input, plan } : input,
        updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }],
      };
    },
  };
}

/** The events for a plan that the user edited. The call in the transcript keeps the plan as Claude wrote it. */
export function amendedPlanEvents([answer]: Answer): SessionEvent[] {
  if (!answer?.amended) return [];
  return [
    { type: 'planned', plan: answer.amended },
    { type: 'noticed', tone: 'info', text: 'You edited the plan. /todos shows your version.' },
  ];
}

/** Whether auto mode was chosen. That choice approves in the mode that asks first, and the session then switches. */
export const wantsAutoMode = ({ kind }: QuestionDraft, answer: Answer | undefined): boolean =>
  kind === 'plan' && answer?.[0]?.keys[0] === 'u';
