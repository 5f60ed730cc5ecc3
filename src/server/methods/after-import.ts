import type * as z from 'zod';
import { finishImport } from '../history/importing.ts';
import type { Method } from './define.ts';

/** Makes a method wait for the whole transcript of the session that it names, or else of every session. */
export const afterImport = <Schema extends z.ZodType, Result>(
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
