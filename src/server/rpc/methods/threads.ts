// The methods that make and end threads.
import * as z from 'zod';
import type { HostedSession } from '../../sessions/hosted-session.ts';
import { changeThread, endThread } from '../../threads/membership.ts';
import { sessionMethod } from './define.ts';

/** Sessions, each by its name or id. */
const sessionList = z.array(z.string()).readonly().default([]);

export const threadMethods = {
  setThread: sessionMethod(
    'write',
    { ask: z.boolean().optional(), add: sessionList, remove: sessionList },
    (thread, { ask, add, remove }, { sessions }) => {
      const find = (name: string): HostedSession => sessions.find(name);
      changeThread(thread, { ask, add: add.map(find), remove: remove.map(find) });
      return thread.summary;
    },
  ),

  endThread: sessionMethod('write', {}, (thread) => {
    endThread(thread);
    return thread.summary;
  }),
};
