import { existsSync } from 'node:fs';
import {
  type Conversation,
  describeConversation,
  isConversationId,
  listConversations,
} from '../../session/claude/conversations/list.ts';
import { conversationFile } from '../../session/claude/files.ts';
import { withProfile } from '../../session/environment.ts';
import { nameFrom } from '../../session/naming.ts';
import type { SessionInfo } from '../../session/state.ts';
import type { Environment } from '../../system/paths.ts';
import { configFolder } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import { type CreateOptions, describeSession } from '../sessions/create.ts';
import { resolveFolder } from '../sessions/folders.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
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
    ? latestIn(options.cwd ?? '.', caller)
    : findConversation(sessions, options.resume, caller.env));
  const owner = ownerOf(sessions, source.id, caller.env);
  const env = withProfile(caller.env, owner ?? {});
  if (options.cwd === undefined && !existsSync(source.cwd))
    throw new Refusal(`Its folder ${source.cwd} is gone. Name another: mullion new --resume ${source.id} --cwd FOLDER`);
  if (!options.fork) await refuseIfHeld(sessions, source.id, env);
  const described = await describeSession(sessions, { ...options, cwd: options.cwd ?? source.cwd }, { ...caller, env });
  const { id, path } = options.fork
    ? await findConversation(sessions, await copyWithMark({ env, cwd: described.cwd }, source.path), env)
    : source;
  const name = options.name ?? nameFrom(source.title) ?? described.name;
  const { umask = described.umask, envHashes = described.envHashes } = owner ?? {};
  const info = { ...described, umask, envHashes, name, named: true, conversation: id };
  await beginImport(sessions, info, path);
  const session = await reopenSession(sessions, info.id, env);
  const original = owner && sessions.get(owner.id);
  if (original) session.inheritEnvironment(original);
  if (info.thread) session.record({ type: 'thread-changed', thread: info.thread });
  for (const feature of sessions.features) feature.onCreate?.(session);
  return session;
}

export async function reopenSession(sessions: Sessions, id: string, env: Environment): Promise<HostedSession> {
  const info = sessions.store.state.sessions[id];
  if (info?.closed && info.conversation) await refuseIfHeld(sessions, info.conversation, withProfile(env, info));
  return sessions.reopen(id);
}

async function refuseIfHeld(sessions: Sessions, conversation: string, env: Environment): Promise<void> {
  const holder = await whoHolds(sessions, conversation, env);
  if (holder) throw new Refusal(`${holder} To go on with a copy: mullion new --resume ${conversation} --fork`);
}

/** The latest session that had a conversation. A file that the user has put in the caller's profile is no longer its. */
function ownerOf(sessions: Sessions, conversation: string, env: Environment): SessionInfo | undefined {
  const isInCallersProfile = conversationFile(env, conversation) !== undefined;
  return Object.values(sessions.store.state.sessions)
    .filter((info) => info.conversation === conversation)
    .filter((info) => !isInCallersProfile || configFolder(withProfile(env, info)) === configFolder(env))
    .sort((one, other) => one.createdAt - other.createdAt)
    .at(-1);
}

/** Looks in the caller's profile, and in that of the session that had it. */
export async function findConversation(sessions: Sessions, id: string, env: Environment): Promise<Conversation> {
  if (!isConversationId(id))
    throw new Refusal(`"${id}" is not a conversation id. Expected a UUID, as \`claude --resume\` takes.`);
  const owner = ownerOf(sessions, id.toLowerCase(), env);
  const path = conversationFile(withProfile(env, owner ?? {}), id.toLowerCase());
  if (!path) throw new Refusal(`Claude Code has no conversation ${id}.`);
  const conversation = await describeConversation(path);
  if (!conversation) throw new Refusal(`No message can be read in ${path}. The file is empty, damaged or locked.`);
  return conversation;
}

async function latestIn(folder: string, caller: CallerContext): Promise<Conversation> {
  const cwd = resolveFolder(folder, caller);
  for await (const conversation of listConversations(caller.env, cwd))
    if (conversation.cwd === cwd) return conversation;
  throw new Refusal(`Claude Code has no conversation in ${cwd} to continue.`);
}
