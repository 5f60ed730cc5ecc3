// The table of every method, from which src/server/contract.ts derives the types that clients call them by.
import type * as z from 'zod';
import { finishImport } from '../../history/import.ts';
import { composerMethods } from './composer.ts';
import { controlMethods } from './controls.ts';
import type { Method } from './define.ts';
import { historyMethods } from './history.ts';
import { gateMethods, messageMethods } from './messages.ts';
import { changeMethods } from './review.ts';
import { searchMethods } from './search.ts';
import { serverMethods } from './server.ts';
import { sessionMethods } from './sessions.ts';
import { threadMethods } from './threads.ts';
import { runMethods } from './workflows.ts';

/** Makes a method wait for the whole transcript of the session that it names, or else of every session. */
const afterImport = <Schema extends z.ZodType, Result>(
  method: Method<Schema, Result>,
): Method<Schema, Promise<Awaited<Result>>> => ({
  ...method,
  async run(params, call): Promise<Awaited<Result>> {
    const { sessions } = call;
    const { session: name } = params as { session?: string };
    const wanted = name === undefined ? sessions.list() : [sessions.find(name)];
    await Promise.allSettled(wanted.map((session) => finishImport(sessions, session)));
    return await method.run(params, call);
  },
});

const all = {
  ...changeMethods,
  ...composerMethods,
  ...controlMethods,
  ...gateMethods,
  ...historyMethods,
  ...messageMethods,
  ...runMethods,
  ...searchMethods,
  ...serverMethods,
  ...sessionMethods,
  ...threadMethods,
};

export const methods = {
  ...all,
  // These need the whole of a transcript.
  fork: afterImport(all.fork),
  markdown: afterImport(all.markdown),
  runs: afterImport(all.runs),
  searchAll: afterImport(all.searchAll),
  sentMessages: afterImport(all.sentMessages),
  state: afterImport(all.state),
};
