import { existsSync } from 'node:fs';
import { conversationFile } from '../../session/claude/files.ts';
import { branchOf } from '../../session/claude/history/branch.ts';
import { copyConversation } from '../../session/claude/history/copy.ts';
import { readEntries } from '../../session/claude/history/entries.ts';
import {
  type Conversation,
  describeConversation,
  isConversationId,
  listConversations,
} from '../../session/claude/history/list.ts';
import { replay } from '../../session/claude/history/replay.ts';
import { nameFrom } from '../../session/naming.ts';
import { initialState } from '../../session/state.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';
import { type CreateOptions, describeSession } from '../sessions/create.ts';
import { resolveFolder } from '../sessions/folders.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { storeSession } from './drafting.ts';
import { whoHolds } from './holders.ts';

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
    ? await findConversation(await copyConversation(caller.env, source.path), caller.env)
    : source;
  const name = options.name ?? nameFrom(source.title) ?? described.name;
  const info = { ...described, name, named: true, conversation: id };
  const entries = branchOf(await readEntries(path));
  await storeSession(sessions, initialState(info), (recorder) => replay(entries, recorder));

  // A long import leaves time for another to take the conversation.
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
  const conversation = path && (await describeConversation(path));
  if (!conversation) throw new Refusal(`Claude Code has no conversation ${id}.`);
  return conversation;
}

async function latestIn(folder: string, caller: Whereabouts): Promise<Conversation> {
  const cwd = resolveFolder(folder, caller);
  const latest = (await listConversations(caller.env)).find((conversation) => conversation.cwd === cwd);
  if (!latest) throw new Refusal(`Claude Code has no conversation in ${cwd} to continue.`);
  return latest;
}
