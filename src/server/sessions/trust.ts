// Folder trust. Headless Claude Code runs a folder's hooks without asking, so the asking falls to Mullion.
import { lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Ask, QuestionDraft } from '../../question/question.ts';
import type { Agent } from '../../session/agent.ts';
import type { SessionInfo } from '../../session/state.ts';
import type { Store } from '../../store/store.ts';
import { findRepository } from '../../system/git.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';

/** Who keeps a list of trusted folders. */
interface TrustSources {
  readonly store: Store;
  readonly agent: Agent;
}

/** Asks about a session's folder unless it is trusted already, and throws unless it then is. */
export async function requireTrust(
  sources: TrustSources,
  info: SessionInfo,
  env: Environment,
  ask: Ask,
): Promise<void> {
  const folder = folderToTrust(info);
  if (await isTrusted(sources, folder, env)) return;
  const answer = await ask(trustQuestion(folder));
  if (answer?.[0]?.keys[0] !== 'y')
    throw new Refusal(
      'Claude Code was not started, because the folder is not trusted. Send a message to be asked again.',
    );
  grantTrust(sources.store, folder);
}

/** Where git fails, as it does in another user's repository, only trust in the folder itself counts. */
export async function isTrusted({ store, agent }: TrustSources, folder: string, env: Environment): Promise<boolean> {
  const trusted = new Set([...store.state.trusted, ...agent.trustedFolders(env)]);
  if (trusted.has(folder)) return true;
  const above = await trustingFolders(folder).catch(logFailure('info', `Only trust in ${folder} itself counts`));
  return above?.some((each) => trusted.has(each)) ?? false;
}

/** A worktree that Mullion made holds what its repository does. */
export const folderToTrust = ({ cwd, worktree, group }: SessionInfo): string => (worktree ? group : cwd);

export function grantTrust(store: Store, folder: string): void {
  if (!store.state.trusted.includes(folder)) store.update((state) => void state.trusted.push(folder));
}

/** The folders whose trust covers this one. It stops at a repository's top: a clone is not trusted for where it was put. */
async function trustingFolders(folder: string): Promise<string[]> {
  // Only the native call gives a path its real letter case.
  const real = realpathSync.native(folder);
  const root = (await findRepository(real))?.root;
  // Git passes over a `.git` that is damaged, and its config can name another top.
  const isTop = (path: string): boolean =>
    path === root || path === dirname(path) || lstatSync(join(path, '.git'), { throwIfNoEntry: false }) !== undefined;
  const upFrom = (path: string): string[] => (isTop(path) ? [path] : [path, ...upFrom(dirname(path))]);
  return upFrom(real);
}

const trustQuestion = (folder: string): QuestionDraft => ({
  kind: 'trust',
  summary: 'needs its folder trusted',
  steps: [
    {
      title: 'Trust this folder?',
      details: [
        {
          kind: 'text',
          text: `${folder}\nClaude Code will run the hooks and MCP servers that it configures, and read its files.`,
        },
      ],
      choices: [
        { key: 'y', word: 'yes', head: 'Yes, start Claude Code here', verdict: 'allow' },
        { key: 'n', word: 'no', head: 'No', verdict: 'deny' },
      ],
    },
  ],
});
