// The methods that list, watch, make, stop, continue and close sessions.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { Agent } from '../../../session/agent.ts';
import { Refusal } from '../../../system/refusal.ts';
import { continueSessions } from '../../sessions/continue.ts';
import { type CreateOptions, createOptions } from '../../sessions/create.ts';
import { listFolders, resolveFolder } from '../../sessions/folders.ts';
import { method, noParams, sessionMethod } from './define.ts';

export const sessionMethods = {
  list: method('read', noParams, (_, { sessions }) => sessions.list().map(({ summary }) => summary)),

  find: method('read', z.object({ name: z.string() }), ({ name }, { sessions }) => sessions.find(name).summary),

  /** Lists the sessions, and sends each change to them from now on. */
  subscribe: method('read', noParams, (_, { feed }) => feed.subscribe()),

  /** Sends the session's events from now on, starting after the cursor or with a snapshot. */
  watch: sessionMethod('read', { after: z.int().optional() }, (session, { after }, { feed }) =>
    feed.watch(session, after),
  ),

  unwatch: method('read', z.object({ session: z.string() }), ({ session }, { feed }) => feed.unwatch(session)),

  state: sessionMethod('read', {}, (session) => session.state),

  page: sessionMethod('read', { page: z.int().nonnegative() }, (session, { page }) => session.page(page)),

  fullResult: sessionMethod('read', { id: z.string() }, (session, { id }) =>
    readFile(session.journal.resultPath(id), 'utf8'),
  ),

  /** The real path of a folder as the user typed it. */
  resolveFolder: method('read', z.object({ folder: z.string() }), ({ folder }, { caller }) =>
    resolveFolder(folder, caller),
  ),

  /** The folders that a path typed so far could go on to. */
  listFolders: method('read', z.object({ typed: z.string() }), ({ typed }, { caller }) => listFolders(typed, caller)),

  create: method(
    'write',
    createOptions,
    async (options, { sessions, caller }) =>
      (await sessions.create(withFlagsParsed(sessions.agent, options), caller)).summary,
  ),

  rename: sessionMethod('write', { name: z.string() }, (session, { name }, { sessions }) =>
    sessions.rename(session, name),
  ),

  /** With `seen`, it does nothing if a turn has ended since the client's last update, since it would stop a later one. */
  interrupt: sessionMethod(
    'write',
    { seen: z.object({ finishedAt: z.number().nullable() }).optional() },
    async (session, { seen }) => {
      if (!seen || seen.finishedAt === session.summary.finishedAt) await session.interrupt();
    },
  ),

  /** Picks up cut-off work. With a name that is unknown, nothing is continued. */
  continue: method(
    'write',
    z.object({ sessions: z.literal('all').or(z.array(z.string())) }),
    (params, { sessions, caller }) => {
      const named =
        params.sessions === 'all'
          ? sessions.list().filter(({ state }) => state.cutOff)
          : params.sessions.map((name) => sessions.find(name));
      return continueSessions(sessions, named, caller.env);
    },
  ),

  /** Replaces a process that has gone silent. */
  restart: sessionMethod('write', {}, async (session, _, { caller }) => {
    await session.runtime.stop();
    await session.wake(caller.env);
  }),

  close: sessionMethod('write', {}, async (session, _, { sessions }) => ({ notes: await sessions.close(session) })),
};

function withFlagsParsed(agent: Agent, options: CreateOptions): CreateOptions {
  const { fields, args } = agent.parseFlags(options.args ?? []);
  const { data, error } = createOptions.safeParse({ ...options, ...fields, args });
  if (error) throw new Refusal(`A flag for Claude Code is wrong. ${z.prettifyError(error)}`);
  return data;
}
