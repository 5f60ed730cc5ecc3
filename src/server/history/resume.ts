// `mullion new --resume` and `--continue`, and reopening a closed session.
import { existsSync } from 'node:fs';
import { isConversationId, type ListedConversation } from '../../session/conversations.ts';
import { withProfile } from '../../session/environment.ts';
import { nameFrom } from '../../session/naming.ts';
import type { SessionInfo } from '../../session/state.ts';
import { configFolder, type Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import { type CreateOptions, describeSession } from '../sessions/create.ts';
import { resolveFolder } from '../sessions/folders.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { welcomeSubThread } from '../threads/membership.ts';
import { whoHolds } from './external.ts';
import { copyWithMark } from './fork.ts';
import { beginImport } from './import.ts';

type CallerContext = Pick<Caller, 'env' | 'cwd' | 'umask'>;

/**
 * Makes a session of one of Claude Code's own conversations, with the whole of its transcript.
 * One that a session has had keeps that session's profile, environment and umask.
 */
export async function resumeSession(
  sessions: Sessions,
  options: CreateOptions,
  caller: CallerContext,
): Promise<HostedSession> {
  if (options.worktree)
    throw new Refusal('A conversation goes on in a folder that is already there, not in a new worktree.');
  const source = await (options.resume === undefined
    ? lastUsedIn(sessions, options.cwd ?? '.', caller)
    : findConversation(sessions, options.resume, caller.env));
  const owner = ownerOf(sessions, source.id, caller.env);
  const env = withProfile(caller.env, owner ?? {});
  if (options.cwd === undefined && !existsSync(source.cwd))
    throw new Refusal(`Its folder ${source.cwd} is gone. Name another: mullion new --resume ${source.id} --cwd FOLDER`);
  if (!options.fork) await refuseIfOpen(sessions, source.id, env);
  const described = await describeSession(sessions, { ...options, cwd: options.cwd ?? source.cwd }, { ...caller, env });
  const conversation = options.fork ? await copyWithMark({ env, cwd: described.cwd }, source) : source;
  const name = options.name ?? nameFrom(source.title) ?? described.name;
  const { umask = described.umask, envHashes = described.envHashes } = owner ?? {};
  const info = { ...described, umask, envHashes, name, named: true, conversation: conversation.id };
  await beginImport(sessions, info, conversation);
  const session = await reopenSession(sessions, info.id, env);
  const original = owner && sessions.get(owner.id);
  if (original) session.env.inherit(original.env);
  if (info.thread) session.record({ type: 'thread-changed', thread: info.thread });
  welcomeSubThread(sessions, session);
  return session;
}

export async function reopenSession(sessions: Sessions, id: string, env: Environment): Promise<HostedSession> {
  const info = sessions.store.state.sessions[id];
  if (info?.closed && info.conversation) await refuseIfOpen(sessions, info.conversation, withProfile(env, info));
  return sessions.reopen(id);
}

async function refuseIfOpen(sessions: Sessions, conversation: string, env: Environment): Promise<void> {
  const holder = await whoHolds(sessions, conversation, env);
  if (holder) throw new Refusal(`${holder} To go on with a copy: mullion new --resume ${conversation} --fork`);
}

/** The latest session that had a conversation. A file that the user has put in the caller's profile is no longer its. */
function ownerOf(sessions: Sessions, conversation: string, env: Environment): SessionInfo | undefined {
  const isInCallersProfile = sessions.agent.conversations.find(env, conversation) !== undefined;
  return Object.values(sessions.store.state.sessions)
    .filter((info) => info.conversation === conversation)
    .filter((info) => !isInCallersProfile || configFolder(withProfile(env, info)) === configFolder(env))
    .sort((one, other) => one.createdAt - other.createdAt)
    .at(-1);
}

/** A conversation by its id, from the caller's profile or from that of the session that had it. */
export async function findConversation(sessions: Sessions, id: string, env: Environment): Promise<ListedConversation> {
  if (!isConversationId(id))
    throw new Refusal(`"${id}" is not a conversation id. Expected a UUID, as \`claude --resume\` takes.`);
  const owner = ownerOf(sessions, id.toLowerCase(), env);
  const saved = sessions.agent.conversations.find(withProfile(env, owner ?? {}), id.toLowerCase());
  if (!saved) throw new Refusal(`Claude Code has no conversation ${id}.`);
  const conversation = await saved.describe();
  if (!conversation)
    throw new Refusal(`No message can be read in ${saved.path}. The file is empty, damaged or locked.`);
  return conversation;
}

async function lastUsedIn(sessions: Sessions, folder: string, caller: CallerContext): Promise<ListedConversation> {
  const cwd = resolveFolder(folder, caller);
  for await (const conversation of sessions.agent.conversations.list(caller.env, cwd))
    if (conversation.cwd === cwd) return conversation;
  throw new Refusal(`Claude Code has no conversation in ${cwd} to continue.`);
}
