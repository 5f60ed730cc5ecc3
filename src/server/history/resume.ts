import { existsSync } from 'node:fs';
import { conversationFile } from '../../session/claude/files.ts';
import {
  type Conversation,
  describeConversation,
  isConversationId,
  listConversations,
} from '../../session/claude/history/list.ts';
import { nameFrom } from '../../session/naming.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import { type CreateOptions, describeSession } from '../sessions/create.ts';
import { resolveFolder } from '../sessions/folders.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { copyWithMark } from './copy.ts';
import { whoHolds } from './holders.ts';
import { beginImport } from './importing.ts';

type Whereabouts = Pick<Caller, 'env' | 'cwd'>;

/** Makes a session of one of Claude Code's own conversations, with the whole of its transcript. */
export async function resumeSession(
  sessions: Sessions,
  options: CreateOptions,
  caller: Whereabouts,
): Promise<HostedSession> {
  if (options.worktree)
    throw new Refusal('A conversation goes on in a folder that is already there, not in a new worktree.');
  const source = await (options.resume === undefined
    ? latestIn(options.cwd ?? '.', caller)
    : findConversation(options.resume, caller.env));
  if (options.cwd === undefined && !existsSync(source.cwd))
    throw new Refusal(`Its folder ${source.cwd} is gone. Name another: mullion new --resume ${source.id} --cwd FOLDER`);
  if (!options.fork) await refuseIfHeld(sessions, source.id, caller.env);
  const described = await describeSession(sessions, { ...options, cwd: options.cwd ?? source.cwd }, caller);
  const { id, path } = options.fork
    ? await findConversation(await copyWithMark({ env: caller.env, cwd: described.cwd }, source.path), caller.env)
    : source;
  const name = options.name ?? nameFrom(source.title) ?? described.name;
  const info = { ...described, name, named: true, conversation: id };
  await beginImport(sessions, info, path);
  const session = await reopenSession(sessions, info.id, caller.env);
  if (info.thread) session.record({ type: 'configured', patch: { thread: info.thread } });
  for (const feature of sessions.features) feature.onCreate?.(session);
  return session;
}

export async function reopenSession(sessions: Sessions, id: string, env: Environment): Promise<HostedSession> {
  const info = sessions.store.state.sessions[id];
  if (info?.closed && info.conversation) await refuseIfHeld(sessions, info.conversation, env);
  return sessions.reopen(id);
}

async function refuseIfHeld(sessions: Sessions, conversation: string, env: Environment): Promise<void> {
  const holder = await whoHolds(sessions, conversation, env);
  if (holder) throw new Refusal(`${holder} To go on with a copy: mullion new --resume ${conversation} --fork`);
}

export async function findConversation(id: string, env: Environment): Promise<Conversation> {
  if (!isConversationId(id))
    throw new Refusal(`"${id}" is not a conversation id. Expected a UUID, as \`claude --resume\` takes.`);
  const path = conversationFile(env, id.toLowerCase());
  if (!path) throw new Refusal(`Claude Code has no conversation ${id}.`);
  const conversation = await describeConversation(path);
  if (!conversation) throw new Refusal(`No message can be read in ${path}. The file is empty, damaged or locked.`);
  return conversation;
}

async function latestIn(folder: string, caller: Whereabouts): Promise<Conversation> {
  const cwd = resolveFolder(folder, caller);
  for await (const conversation of listConversations(caller.env, cwd))
    if (conversation.cwd === cwd) return conversation;
  throw new Refusal(`Claude Code has no conversation in ${cwd} to continue.`);
}
