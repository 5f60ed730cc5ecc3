// The demo's tour: the sessions that it opens with, and the guide among them.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI_BUNDLE } from '../../bundles.ts';
import { IDLE_MINUTES } from '../folder.ts';
import type { ScriptedModel } from '../model/model.ts';
import type { Sandbox } from '../sandbox.ts';
import { scriptGate } from './gate.ts';
import { REVIEW_PROMPT, scriptReview } from './review.ts';
import { say } from './say.ts';
import { scriptThread } from './thread.ts';

/** Scripts the model, makes the sessions and sets two of them talking. Resolves to the names of those two. */
export async function startTour(model: ScriptedModel, { env, project }: Sandbox): Promise<string[]> {
  // The guide goes first, because it answers anything and a later script wins.
  scriptGuide(model);
  scriptReview(model);
  scriptThread(model);
  scriptGate(model);

  const run = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, [CLI_BUNDLE, ...args], { env, cwd: project });
  await run('new', '--name=lead', '--permission-mode=default');
  await run('new', '--name=api', '--under=lead', '--permission-mode=acceptEdits');
  await run('new', '--name=docs', '--under=lead', '--permission-mode=default');
  await run('new', '--name=guide', '--permission-mode=default', GUIDE_PROMPT);
  await run('send', 'lead', REVIEW_PROMPT);
  return ['lead', 'guide'];
}

const GUIDE_PROMPT = 'What is this?';

const WELCOME = `**The model is scripted.** All else is the real Claude Code, in a scratch folder. Follow the steps in **lead**.

\`Ctrl+B\` \`?\` lists the keys. In tmux, use \`Ctrl+Space\`.

Close the terminal if you like. The demo runs on for ${IDLE_MINUTES} minutes:

- \`mullion demo\` comes back
- \`mullion demo end\` ends it`;

const HELP = `The model is scripted, so it knows just three words. Type one in **lead**:

- \`review\` runs a workflow
- \`fix\` hands work to sub-threads
- \`release\` shows a gate

\`Ctrl+B\` \`?\` lists the keys, and \`Ctrl+B\` \`d\` leaves.`;

/** Any text but what Claude Code adds by itself. */
const ANYTHING = /^(?!<system-reminder>|Tool loaded\.$)/;

function scriptGuide(model: ScriptedModel): void {
  model.fallback = say(HELP);
  model.on(ANYTHING, []).on(GUIDE_PROMPT, [say(WELCOME)]);
}
