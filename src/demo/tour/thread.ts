// The tour's second step: a thread that delegates to two sub-threads.
import type { ScriptedModel } from '../model/model.ts';
import { bash, type ToolUse, tool } from '../model/scripts.ts';
import { inProject, ROUNDING_FIX } from './project.ts';
import { say, startsWithWord } from './say.ts';

const API_TASK = 'Round the total in src/cart.js to whole cents.';
const DOCS_TASK = 'Add discounts to the changelog.';

const INTRODUCTION = `**lead** is a thread: it hands work to its sub-threads, **api** and **docs**, and gets one report.

You approve each message. Press \`Tab\`, then \`y\`, for both.`;

const SENT = '**docs** asks to run a command, and you can answer from here: `Tab`, then `y`.';

const REFUSED = 'What you refused was not sent. Type `fix` to be asked again, or `release` to go on.';

const REPORTED = `That report came once, when all the work had ended.

Last, a **gate**. Type \`release\` and press \`Enter\`.`;

export function scriptThread(model: ScriptedModel): void {
  model.on(startsWithWord('fix'), ({ toolErrors }) => [
    { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
    say(INTRODUCTION, send('api', API_TASK), send('docs', DOCS_TASK)),
    say(toolErrors ? REFUSED : SENT),
  ]);

  const file_path = inProject('src/cart.js');
  model.on(API_TASK, ({ toolErrors }) => [
    say("I'll read it first.", tool('Read', { file_path })),
    { delay: 1500, tools: [tool('Edit', { file_path, ...ROUNDING_FIX })] },
    say(toolErrors ? 'There was nothing left to change.' : '`total` now rounds to whole cents.'),
  ]);

  model.on(DOCS_TASK, ({ toolErrors }) => [
    say('One line will do.', bash(`echo "- Discounts" >> ${inProject('CHANGELOG.md')}`, 'Add a changelog entry')),
    say(toolErrors ? 'You said no, so the changelog is as it was.' : 'The changelog now lists discounts.'),
  ]);

  model.on(/^Report from your sub-threads/, [say(REPORTED)]);
}

const send = (to: string, message: string): ToolUse => tool('SendMessage', { to, message, summary: message });
