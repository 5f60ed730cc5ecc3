import * as z from 'zod';
import { resumeCommand } from '../../../session/claude/conversations/own-ui.ts';
import { typedText } from '../../../session/message.ts';
import { HANDOFF_TARGETS } from '../../../session/slash-commands.ts';
import { Refusal } from '../../../system/refusal.ts';
import { lastRemarksInFile, lastRemarksInJournal, sentMessages } from '../../history/excerpts.ts';
import { exportMarkdown } from '../../history/export.ts';
import { fileOf } from '../../history/file.ts';
import { forkSession, messageAt } from '../../history/fork.ts';
import { awaitHandoff, beginHandoff } from '../../history/handoff.ts';
import { findConversation, reopenSession } from '../../history/resume.ts';
import { previewFiles, rewindConversation, rewindFiles } from '../../history/rewind.ts';
import { searchHistory } from '../../history/search.ts';
import { remarkWith } from '../../history/word-index.ts';
import { method, sessionMethod } from './define.ts';

const before = z.object({ id: z.string(), page: z.int().nonnegative() });

export const historyMethods = {
  /** `near` is the folder whose conversations come first. */
  history: method(
    'read',
    z.object({ query: z.string(), near: z.string().optional() }),
    ({ query, near }, { sessions, caller }) => searchHistory(sessions, query, near ?? caller.cwd, caller.env),
  ),

  lastRemarks: method(
    'read',
    z.object({ conversation: z.string().nullable(), closed: z.string().optional() }),
    async ({ conversation, closed }, { sessions, caller }) =>
      closed && sessions.store.state.sessions[closed]?.closed
        ? lastRemarksInJournal(sessions.store, closed)
        : lastRemarksInFile((await findConversation(sessions, conversation ?? '', caller.env)).path),
  ),

  remarkWith: method(
    'read',
    z.object({ conversation: z.string(), word: z.string() }),
    async ({ conversation, word }, { sessions, caller }) =>
      remarkWith(await findConversation(sessions, conversation, caller.env), word),
  ),

  reopen: method('write', z.object({ id: z.string() }), async ({ id }, { sessions, caller }) => {
    const session = await reopenSession(sessions, id, caller.env);
    session.wake(caller.env).catch(() => {});
    return session.summary;
  }),

  sentMessages: sessionMethod('read', { query: z.string() }, (session, { query }, { signal }) =>
    sentMessages(session, query, signal),
  ),

  /** With no message, a duplicate. `text` is what the user had typed for the message. */
  fork: sessionMethod('write', { before: before.optional() }, async (session, params, { sessions, caller }) => {
    const text = params.before && typedText(messageAt(session, params.before).message);
    const fork = await forkSession(sessions, session, params.before);
    fork.wake(caller.env).catch(() => {});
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
      session.wake(caller.env).catch(() => {});
      return { text };
    },
  ),

  markdown: sessionMethod('read', {}, (session) => exportMarkdown(session)),

  resumeCommand: sessionMethod('read', {}, (session, _, { caller }) => {
    const { info } = session;
    if (!info.conversation || !fileOf(session)) throw new Refusal('Claude Code has no conversation for this session.');
    return resumeCommand(info.conversation, info.cwd, caller.env, info);
  }),

  /** Comes before a hand-over, which would hide the question that this may ask. */
  confirmEnvironment: sessionMethod('write', {}, async (session, _, { caller }) => {
    await session.confirmEnvironment(caller.env);
  }),

  /** For `mullion handoff`, which runs on this machine. */
  beginHandoff: sessionMethod(
    'write',
    { target: z.enum(HANDOFF_TARGETS).exclude(['shell']) },
    (session, { target }, call) => beginHandoff(session, target, call),
  ),

  awaitHandoff: sessionMethod('write', { pid: z.int() }, (session, { pid }) => awaitHandoff(session, pid)),
};
