import type { Environment } from '../../../system/paths.ts';
import type { Errand } from '../../errands.ts';
import type { SessionState } from '../../state.ts';
import { conversationFile } from '../files.ts';

/** The arguments that open Claude Code's own UI as the session is set up, or that sign in or out. */
export function ownUiArguments(
  { info, meters }: SessionState,
  errand: Exclude<Errand, 'shell'>,
  env: Environment,
): string[] {
  if (errand === 'login' || errand === 'logout') return ['auth', errand];
  const { conversation, model, effort } = info;
  // Left to itself, that UI goes back to the mode in which it last had the conversation.
  const permissionMode = meters.mode ?? info.permissionMode;
  const resume = conversation && conversationFile(env, conversation) ? conversation : null;
  const flags = Object.entries({ resume, model, effort, 'permission-mode': permissionMode });
  // The command comes first, since a flag such as --add-dir takes every word after it.
  return [
    ...(errand === 'claude' ? [] : [`/${errand}`]),
    ...flags.flatMap(([name, value]) => (value ? [`--${name}=${value}`] : [])),
    ...info.args,
  ];
}
