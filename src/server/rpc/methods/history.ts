// The methods for history: search, reopening, forks, rewinds, export and handoff.
import * as z from 'zod';
import { typedText } from '../../../session/message.ts';
import { HANDOFF_TARGETS } from '../../../session/slash-commands.ts';
import { logFailure } from '../../../system/log.ts';
import { Refusal } from '../../../system/refusal.ts';
import { conversationOf } from '../../history/conversation.ts';
import { exportMarkdown } from '../../history/export.ts';
import { forkSession, messageAt, sentMessages } from '../../history/fork.ts';
import { awaitHandoff, beginHandoff } from '../../history/handoff.ts';
import { findConversation, reopenSession } from '../../history/resume.ts';
import { previewFiles, rewindConversation, rewindFiles } from '../../history/rewind.ts';
import { previewRow, searchHistory } from '../../history/search.ts';
import { method, sessionMethod } from './define.ts';

const target = z.enum(HANDOFF_TARGETS).exclude(['shell']);
const before = z.object({ id: z.string(), page: z.int().nonnegative() });

/** The transcript already says why. */
const logWakeFailure = logFailure('debug', 'A session did not wake');

export const historyMethods = {
  /** `near` is the folder whose conversations come first. */
  history: method(
    'read',
    z.object({ query: z.string(), near: z.string().optional() }),
    ({ query, near }, { sessions, caller }) => searchHistory(sessions, query, near ?? caller.cwd, caller.env),
  ),

  lastExcerpts: method(
    'read',
    z.object({ conversation: z.string().nullable(), closed: z.string().optional() }),
    (row, { sessions, caller }) => previewRow(sessions, row, caller.env),
  ),

  excerptWith: method(
    'read',
    z.object({ conversation: z.string(), word: z.string() }),
    async ({ conversation, word }, { sessions, caller }) =>
      (await findConversation(sessions, conversation, caller.env)).excerptWith(word),
  ),

  reopen: method('write', z.object({ id: z.string() }), async ({ id }, { sessions, caller }) => {
    const session = await reopenSession(sessions, id, caller.env);
    session.wake(caller.env).catch(logWakeFailure);
    return session.summary;
  }),

  sentMessages: sessionMethod('read', { query: z.string() }, (session, { query }, { signal }) =>
    sentMessages(session, query, signal),
  ),

  /** With no message, a duplicate. `text` is what the user had typed for the message. */
  fork: sessionMethod('write', { before: before.optional() }, async (session, params, { sessions, caller }) => {
    const text = params.before && typedText(messageAt(session, params.before).message);
    const fork = await forkSession(sessions, session, params.before);
    fork.wake(caller.env).catch(logWakeFailure);
    return { summary: fork.summary, text };
  }),

  previewRewind: sessionMethod('write', { before }, (session, params, { caller }) =>
    previewFiles(session, params.before, caller.env),
  ),

  rewind: sessionMethod(
    'write',
    { before, conversation: z.boolean(), files: z.boolean() },
    async (session, params, { sessions, caller }) => {
      const text = typedText(messageAt(session, params.before).message);
      const restored = params.files && (await rewindFiles(session, params.before, caller.env));
      try {
        if (params.conversation) await rewindConversation(sessions, session, params.before);
      } finally {
        if (restored) session.record({ type: 'noticed', tone: 'info', text: restored });
      }
      session.wake(caller.env).catch(logWakeFailure);
      return { text };
    },
  ),

  markdown: sessionMethod('read', {}, (session) => exportMarkdown(session)),

  resumeCommand: sessionMethod('read', {}, (session, _, { caller }) => {
    const { info } = session;
    if (!info.conversation || !conversationOf(session))
      throw new Refusal('Claude Code has no conversation for this session.');
    return session.agent.conversations.resumeCommand(info.conversation, info.cwd, caller.env, info);
  }),

  /** Comes before a handoff, which would hide the question that this may ask. */
  confirmEnvironment: sessionMethod('write', {}, async (session, _, { caller }) => {
    await session.env.confirm(caller.env, (question, signal) => session.ask(question, signal));
  }),

  /** For `mullion handoff`, which runs on this machine. */
  beginHandoff: sessionMethod('write', { target }, (session, params, call) =>
    beginHandoff(session, params.target, call),
  ),

  awaitHandoff: sessionMethod('write', { pid: z.int(), target }, (session, params, call) =>
    awaitHandoff(session, params.pid, params.target, call),
  ),
};
