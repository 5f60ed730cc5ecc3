import * as z from 'zod';
import { readLogin } from '../../../session/claude/credential.ts';
import { EFFORTS, modesAfter, type PermissionMode } from '../../../session/state.ts';
import type { Environment } from '../../../system/paths.ts';
import { addFolder } from '../../sessions/folders.ts';
import type { HostedSession } from '../../sessions/hosted-session.ts';
import { method, noParams, sessionMethod } from './define.ts';

/** Each press of Shift+Tab goes on from the mode that the one before it reached. */
const cycling = new WeakMap<HostedSession, Promise<unknown>>();

// Even the methods that only ask a session are writes, because they start a process where there is none.
export const controlMethods = {
  /** The server may see another login than its caller does, as one started over SSH on a Mac has no Keychain. */
  login: method('read', noParams, (_, { caller }) => readLogin(caller.env)),

  models: sessionMethod('write', {}, async (session, _, { caller }) => (await session.wake(caller.env)).models()),

  setModel: sessionMethod('write', { model: z.string().nullable() }, async (session, { model }, { caller }) => {
    await (await session.wake(caller.env)).setModel(model);
  }),

  setEffort: sessionMethod('write', { effort: z.enum(EFFORTS).nullable() }, async (session, { effort }) => {
    session.record({ type: 'configured', patch: { effort } });
    await session.claude?.setEffort(effort);
  }),

  cycleMode: sessionMethod('write', {}, (session, _, { caller }) => {
    const cycled = Promise.allSettled([cycling.get(session)]).then(() => cycleMode(session, caller.env));
    cycling.set(session, cycled);
    return cycled;
  }),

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
      const claude = await session.wake(caller.env);
      await (change === 'reconnect'
        ? claude.reconnectMcpServer(name)
        : claude.toggleMcpServer(name, change === 'enable'));
    },
  ),
};

/** Claude Code refuses a mode that the account or the settings rule out, and then the next one is tried. */
async function cycleMode(session: HostedSession, env: Environment): Promise<PermissionMode | undefined> {
  const claude = await session.wake(env);
  await claude.ready;
  for (const mode of modesAfter(session.state.meters.mode ?? 'default', session.info.mayBypass)) {
    if (
      await claude.setMode(mode).then(
        () => true,
        () => false,
      )
    )
      return mode;
  }
  return undefined;
}
