// `mullion ls`, and the JSON form of a session that every command prints.
import { whenUp } from '../../link/open.ts';
import { shownBranch, workingFolder } from '../../session/state.ts';
import type { Summary } from '../../session/summary.ts';
import { oneLine, tildePath } from '../../text/format.ts';
import { type CliCommand, withLink } from '../command.ts';
import { printResult, printTable } from '../print.ts';

const NOTE_LENGTH = 60;

export const listCommand: CliCommand = {
  command: 'ls',
  describe: 'List the sessions',
  handler: (args) =>
    withLink(args, async (link) => {
      const { home } = await whenUp(link);
      const sessions = await link.call('list', {});
      if (sessions.length === 0) printResult(args, [], 'No sessions. Start one with mullion or mullion new.');
      else await printTable(args, sessions.map(sessionJson), sessionRows(sessions, home));
    }),
};

/** A session as scripts see it. These names are promised to them, unlike those of `Summary`. */
export function sessionJson({ info, status, failure, cutOff, questions, credential }: Summary): object {
  const { id, name, thread, model, effort, permissionMode, conversation, createdAt } = info;
  return {
    ...{ id, name, cwd: workingFolder(info), status },
    thread: thread?.role === 'sub' ? thread.thread : null,
    isThread: thread?.role === 'thread',
    branch: shownBranch(info),
    ...{ model, effort, permissionMode, conversation, createdAt, failure, questions, credential },
    cutOff: cutOff?.doing ?? null,
  };
}

function sessionRows(sessions: readonly Summary[], home: string): string[][] {
  const rows = sessions.map((summary) => {
    const { id, name } = summary.info;
    return [
      name,
      summary.status,
      tildePath(workingFolder(summary.info), home),
      id,
      oneLine(noteOf(summary, sessions), NOTE_LENGTH),
    ];
  });
  return [['NAME', 'STATUS', 'FOLDER', 'ID'], ...rows];
}

function noteOf(summary: Summary, all: readonly Summary[]): string {
  const { info, status, failure, cutOff, questions, pills } = summary;
  const { thread } = info;
  if (status === 'waiting') return questions[0]?.summary ?? '';
  if (status === 'failed') return cutOff ? `cut off: ${cutOff.doing}` : (failure ?? '');
  if (pills.length > 0) return pills.map(({ name, finished, total }) => `${name} ${finished}/${total}`).join(', ');
  if (thread?.role === 'sub') return `under ${all.find(({ info }) => info.id === thread.thread)?.info.name}`;
  return thread ? 'thread' : '';
}
