// Rewind: taking a session's files, its conversation or both back to before a message.
import type { FileRewind } from '../../session/agent.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText, oneLine, plural } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { type MessageRef, messageAt, rewindTargetBefore, storeCopy } from './fork.ts';
import { lockAndStop } from './lock.ts';

/** Ends the name of the closed session that a rewind keeps. */
export const REWIND_SUFFIX = 'before-rewind';

const QUOTED_LENGTH = 40;

/** What restoring the files would change, or why it can't be done. */
export async function previewFiles(session: HostedSession, { id }: MessageRef, env: Environment): Promise<FileRewind> {
  try {
    return await (await session.wake(env)).rewindFiles(id, { dryRun: true });
  } catch (error) {
    return { possible: false, error: errorText(error), files: [], insertions: 0, deletions: 0 };
  }
}

export async function rewindFiles(session: HostedSession, before: MessageRef, env: Environment): Promise<string> {
  const { message } = messageAt(session, before);
  // Whatever still runs could write the files again.
  await session.shell.stopAndWait();
  if (hasWorkToLose(session.state)) await session.runtime.stop();
  const { files } = await previewFiles(session, before, env);
  const { possible, error, skipped } = await (await session.wake(env)).rewindFiles(before.id, { dryRun: false });
  if (!possible) throw new Refusal(`The files were not restored. ${error ?? ''}`);
  const point = `before “${oneLine(message.text, QUOTED_LENGTH)}”`;
  if (!skipped) return `Restored ${plural(files.length, 'file')} to ${point}.`;
  return `Not all is back to ${point}: Claude Code left ${plural(skipped, 'file')} alone, as it does with a link or a file that has no backup.`;
}

/** The session goes on in a copy of its conversation, cut before the message. All that it had stays as a closed session. */
export async function rewindConversation(
  sessions: Sessions,
  session: HostedSession,
  before: MessageRef,
): Promise<void> {
  const item = messageAt(session, before);
  const unlock = await lockAndStop(session, { by: 'rewind', reason: 'The conversation is being rewound.' });
  let notice = 'The conversation was not rewound.';
  try {
    const target = await rewindTargetBefore(session, item);
    const kept = await storeCopy(sessions, session, session.state, REWIND_SUFFIX);
    const rewound = `Rewound. What followed is in /resume, as ${sessions.store.state.sessions[kept]?.name}.`;
    // Trying one message again and again would pile these up above it.
    const items = target.items.filter((each) => each.kind !== 'notice' || each.text !== rewound);
    session.commit({ type: 'rewound', to: { ...target, items } });
    notice = rewound;
  } finally {
    unlock(notice);
  }
}
