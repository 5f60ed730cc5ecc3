import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI_BUNDLE } from '../../bundles.ts';
import type { ScriptedModel } from '../model/model.ts';
import type { Sandbox } from '../sandbox.ts';
import { scriptGate } from './gate.ts';
import { GUIDE_PROMPT, scriptGuide } from './guide.ts';
import { REVIEW_PROMPT, scriptReview } from './review.ts';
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
