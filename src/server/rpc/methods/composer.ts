// The methods behind the composer: completion, drafts and `!` commands.
import * as z from 'zod';
import { shellFolder } from '../../../session/state.ts';
import { FileFinder } from '../../files/finder.ts';
import { sessionMethod } from './define.ts';
import { draftMethods } from './drafts.ts';

const LONGEST_QUERY = 1024;

const files = new FileFinder();

export const composerMethods = {
  ...draftMethods,

  findFiles: sessionMethod('read', { query: z.string().max(LONGEST_QUERY) }, (session, { query }, { caller }) =>
    files.find(shellFolder(session.info), query, session.environment(caller.env)),
  ),

  /** It writes in that it may start Claude Code. */
  listCommands: sessionMethod('write', {}, async (session, _, { caller }) =>
    (await session.wake(caller.env)).commands(),
  ),

  /** Answers once the command has ended and its output is on disk. */
  runShell: sessionMethod('write', { command: z.string() }, (session, { command }, { caller }) =>
    session.shell.run(command, caller.env),
  ),

  stopShell: sessionMethod('write', {}, (session) => session.shell.stop()),
};
