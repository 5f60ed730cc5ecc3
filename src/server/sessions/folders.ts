// Folders as users type them: resolving, completing, and adding one to a session.
import { realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hasWorkToLose } from '../../session/summary.ts';
import { log, logFailure } from '../../system/log.ts';
import { type Environment, homeOf } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import type { HostedSession } from './hosted-session.ts';

type CallerContext = Pick<Caller, 'env' | 'cwd'>;

const MOST_LISTED = 200;

export function resolveFolder(folder: string, caller: CallerContext): string {
  const path = expand(folder, caller);
  if (!isFolder(path)) throw new Refusal(`There is no folder ${path}.`);
  // Only the native call gives a path its real letter case.
  return realpathSync.native(path);
}

/** The typed folder itself if there is one, and then those whose names go on from it. */
export async function listFolders(typed: string, caller: CallerContext): Promise<string[]> {
  const start = typed.slice(typed.lastIndexOf('/') + 1);
  const parent = expand(typed.slice(0, typed.length - start.length), caller);
  const names = (await readdir(parent).catch(logFailure('debug', `Can't list ${parent}`))) ?? [];
  const matches = names.filter(
    (name) => name.toLowerCase().startsWith(start.toLowerCase()) && (start !== '' || !name.startsWith('.')),
  );
  const paths = [expand(typed, caller), ...matches.slice(0, MOST_LISTED).map((name) => join(parent, name))];
  return [...new Set(paths)].filter(isFolder);
}

const expand = (folder: string, { cwd, env }: CallerContext): string =>
  resolve(
    cwd,
    folder.replace(/^~(?=\/|$)/, () => homeOf(env)),
  );

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    log.debug(`${path} is no folder`, error);
    return false;
  }
}

const LATER = 'once Claude Code next starts. /restart does that now, and stops its work';

/** It takes a new process: set in a running one, the folder would replace the permission rules of `--settings`. */
export async function addFolder(session: HostedSession, typed: string, env: Environment): Promise<void> {
  const { cwd, args } = session.info;
  const folder = resolveFolder(typed, { cwd, env });
  const flag = session.agent.folderFlag(folder);
  session.record({ type: 'configured', patch: { args: [...args.filter((arg) => arg !== flag), flag] } });
  const mustWait = session.process !== undefined && hasWorkToLose(session.state);
  if (session.process && !mustWait) await session.restart();
  session.record({ type: 'noticed', tone: 'info', text: `Claude can work in ${folder} ${mustWait ? LATER : 'too'}.` });
}
