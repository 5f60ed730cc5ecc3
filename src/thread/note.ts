// The note that tells a thread's Claude about its sub-threads, along with its next message.
import { addressOf } from './address.ts';
import type { Briefing, SessionRef } from './types.ts';

export interface Note {
  readonly label: string;
  readonly text: string;
}

/**
 * What Claude has yet to be told, if anything. `subThreads` is missing for a session that is not a thread, and
 * `briefing` for one whose Claude knows of no sub-threads.
 */
export function noteFor(
  subThreads: readonly SessionRef[] | undefined,
  briefing: Briefing | undefined,
): Note | undefined {
  if (!subThreads) return briefing && ENDED_NOTE;
  if (briefing && !briefing.faded && subThreadList(briefing.subThreads) === subThreadList(subThreads)) return undefined;
  return {
    label: 'Told Claude about its sub-threads',
    text:
      subThreads.length === 0 ? NO_SUB_THREADS : [INTRODUCTION, subThreadList(subThreads), HOW_THEY_WORK].join('\n\n'),
  };
}

/** What Claude knows once it has read the note. */
export const briefingOf = (subThreads: readonly SessionRef[] | undefined): Briefing | null =>
  subThreads ? { subThreads: subThreads.map(({ id, name }) => ({ id, name })), faded: false } : null;

function subThreadList(subThreads: readonly SessionRef[]): string {
  const describe = (session: SessionRef): string => {
    const address = addressOf(session);
    return `- ${JSON.stringify(session.name)}${address === session.name ? '' : ` (send to "${address}")`}`;
  };
  return subThreads.map(describe).join('\n');
}

const INTRODUCTION =
  'This session is a thread in Mullion: you can hand work to its sub-threads. Each is a separate Claude Code session on the same project, in this folder or a worktree of it. They are:';

const HOW_THEY_WORK = `How they work:
- Give one a task with the SendMessage tool (load it with ToolSearch if need be), with its name as "to". That works whether or not ListAgents shows it. It has not seen this conversation, so say all that it needs.
- The user may be asked first, and may edit or refuse the message. The tool's result says so.
- Send all that can be done at once, then end your turn. Don't wait, poll or ask for progress: when your turn has ended and all of them are done, you get one report with each one's outcome and last reply.
- Only the user can add or remove sub-threads.`;

const NO_SUB_THREADS =
  'This session is a thread in Mullion, but it has no sub-threads at present, so there is nobody to hand work to. Only the user can add sub-threads.';

const ENDED_NOTE: Note = {
  label: 'Told Claude that it is no longer a thread',
  text: 'This session is no longer a thread. It has no sub-threads: send them nothing more, and expect no report.',
};
