// The tour's first step: a workflow that reviews the project.
import type { ScriptedModel } from '../model/model.ts';
import type { Turn } from '../model/request.ts';
import { bash, type Reply, type Step, tool } from '../model/scripts.ts';
import { type WorkflowPlan, workflow } from '../model/workflow.ts';
import { inProject } from './project.ts';
import { say, startsWithWord } from './say.ts';

export const REVIEW_PROMPT = 'Review the checkout code';

const RESUME_REQUEST = /^Resume the workflow\. Call/;

/** At 80×24 the question leaves room for only the last line of this. */
const INTRODUCTION = `I'll review it with a **workflow**: a script that runs many agents.

To allow it, press \`Tab\`, then \`y\`.`;

const LAUNCHED = 'While it runs, it has a pill on the bottom line. One agent is scripted to fail.';

const RESUMED = 'Agents that had finished come from the cache. The scripted failure happens again.';

const REFUSED = 'Then nothing runs. Type `review` to be asked again, or `fix` to go on.';

const FINDINGS = `The review found a rounding bug, and no changelog entry.

Next, a **thread**. Type \`fix\` and press \`Enter\`.`;

const CUT_SHORT = 'The review ended early. Type `review` to run it again, or `fix` to go on.';

export function scriptReview(model: ScriptedModel): void {
  const launch = workflow(model, reviewPlan());
  model.on(startsWithWord('review'), ({ toolErrors }) => [
    say(INTRODUCTION, launch),
    say(toolErrors ? REFUSED : LAUNCHED),
  ]);
  model.on(RESUME_REQUEST, ({ turns, toolErrors }) => [resume(turns), say(toolErrors ? REFUSED : RESUMED)]);
  model.on('<task-notification>', ({ latest }) => [say(latest.includes('<status>completed') ? FINDINGS : CUT_SHORT)]);
}

/** Resuming from the card asks for a call, whose input ends the message. */
function resume(turns: readonly Turn[]): Reply {
  const request = turns.flatMap(({ texts }) => texts).findLast((text) => RESUME_REQUEST.test(text)) ?? '';
  return { tools: [tool('Workflow', JSON.parse(request.slice(request.indexOf('{'))))] };
}

/** About 20 seconds, even where Claude Code runs only two agents at a time. */
function reviewPlan(): WorkflowPlan {
  const read = (file: string): Reply => ({ tools: [tool('Read', { file_path: inProject(file) })] });
  const history: Reply = { tools: [bash('git log --oneline', 'Read the history')] };
  const failure: Reply = { error: { status: 400, message: 'This failure is scripted' } };
  const rounding = { text: '`total` can return a fraction of a cent.' };
  return {
    name: 'review',
    description: 'Review the checkout code',
    phases: {
      Scan: [
        { label: 'bugs', prompt: 'Look for bugs', steps: spread(10, read('src/cart.js'), history, rounding) },
        { label: 'speed', prompt: 'Look for slow code', steps: [...spread(4, read('src/cart.js'), history), failure] },
        {
          label: 'notes',
          prompt: 'Check the changelog',
          model: 'haiku',
          steps: spread(5, read('CHANGELOG.md'), { text: 'The changelog does not mention discounts.' }),
        },
      ],
      Judge: [
        {
          label: 'judge',
          prompt: 'Weigh the findings',
          steps: spread(9, read('README.md'), read('src/cart.js'), { text: 'Both findings hold.' }),
        },
      ],
    },
  };
}

const spread = (seconds: number, ...replies: Reply[]): Step[] =>
  replies.map((reply) => ({ ...reply, delay: (seconds * 1000) / replies.length }));
