import { folderFlag } from '../../session/claude/flags.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import type { Environment } from '../../system/paths.ts';
import { resolveFolder } from './folders.ts';
import type { HostedSession } from './hosted-session.ts';

const LATER = 'once Claude Code next starts. /restart does that now, and stops its work';

/** It takes a new process: set in a running one, the folder would replace the permission rules of `--settings`. */
export async function addFolder(session: HostedSession, typed: string, env: Environment): Promise<void> {
  const { cwd, args } = session.info;
  const folder = resolveFolder(typed, { cwd, env });
  session.record({
    type: 'configured',
    patch: { args: [...args.filter((arg) => arg !== folderFlag(folder)), folderFlag(folder)] },
  });
  const mustWait = session.claude !== undefined && hasWorkToLose(session.state);
  if (session.claude && !mustWait) await session.restart();
  session.record({ type: 'noticed', tone: 'info', text: `Claude can work in ${folder} ${mustWait ? LATER : 'too'}.` });
}
