// The methods that change or ask a session's Claude Code: its model, effort, mode, folders and MCP servers.
import * as z from 'zod';
import { EFFORTS } from '../../../session/state.ts';
import { addFolder } from '../../sessions/folders.ts';
import { method, noParams, sessionMethod } from './define.ts';

// Even the methods that only ask a session are writes, because they start a process where there is none.
export const controlMethods = {
  /** The server may see another login than its caller does, as one started over SSH on a Mac has no Keychain. */
  login: method('read', noParams, (_, { sessions, caller }) => sessions.agent.readLogin(caller.env)),

  models: sessionMethod('write', {}, async (session, _, { caller }) => (await session.wake(caller.env)).models()),

  setModel: sessionMethod('write', { model: z.string().nullable() }, async (session, { model }, { caller }) => {
    await (await session.wake(caller.env)).setModel(model);
  }),

  setEffort: sessionMethod('write', { effort: z.enum(EFFORTS).nullable() }, async (session, { effort }) => {
    session.record({ type: 'configured', patch: { effort } });
    await session.process?.setEffort(effort);
  }),

  cycleMode: sessionMethod('write', {}, async (session, _, { caller }) => (await session.wake(caller.env)).cycleMode()),

  addFolder: sessionMethod('write', { folder: z.string() }, (session, { folder }, { caller }) =>
    addFolder(session, folder, caller.env),
  ),

  askSideQuestion: sessionMethod(
    'write',
    { question: z.string().min(1), history: z.array(z.object({ question: z.string(), response: z.string() })) },
    async (session, { question, history }, { caller }) => {
      // It makes no event of its own, and the countdown to the session's sleep must start again.
      session.record({ type: 'pending', patch: {} });
      return (await session.wake(caller.env)).askSideQuestion(question, history);
    },
  ),

  mcpServers: sessionMethod('write', {}, async (session, _, { caller }) =>
    (await session.wake(caller.env)).mcpServers(),
  ),

  changeMcpServer: sessionMethod(
    'write',
    { name: z.string(), change: z.enum(['reconnect', 'enable', 'disable']) },
    async (session, { name, change }, { caller }) => {
      const process = await session.wake(caller.env);
      await (change === 'reconnect'
        ? process.reconnectMcpServer(name)
        : process.toggleMcpServer(name, change === 'enable'));
    },
  ),
};
