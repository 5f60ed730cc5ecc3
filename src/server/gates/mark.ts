import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Environment, homeOf } from '../../system/paths.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** Where a workflow engine runs, which decides where it keeps its files. */
export interface Place {
  readonly env: Environment;
  readonly cwd: string;
}

const MARK = 'workflow';

export const placeOf = (session: HostedSession): Place => ({ env: environmentOf(session), cwd: session.info.cwd });

/** The folder that a workflow engine has marked for the session's conversation. */
export function markedFolder(session: HostedSession): string | undefined {
  const { conversation } = session.info;
  const folder = conversation && folderOf(placeOf(session), conversation);
  return folder && existsSync(join(folder, MARK)) ? folder : undefined;
}

/** The mark goes by the conversation's id, and a copy has a new one. */
export async function copyMark(place: Place, source: string, copy: string): Promise<void> {
  const mark = join(folderOf(place, source), MARK);
  if (existsSync(mark)) await cp(mark, join(folderOf(place, copy), MARK));
}

function folderOf({ env, cwd }: Place, conversation: string): string {
  const root = env.WORKFLOWS_CONFIG_DIR || join(homeOf(env), '.config', 'workflows');
  return resolve(cwd, root, 'conversations', conversation.replace(/[^\w-]/g, ''));
}
