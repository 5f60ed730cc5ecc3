// The methods about the server itself: the greeting, shutting down, being replaced, and what it stores for clients.
import * as z from 'zod';
import { hasWorkToLose } from '../../../session/summary.ts';
import { homeOf } from '../../../system/paths.ts';
import { Refusal } from '../../../system/refusal.ts';
import { VERSION } from '../../../system/version.ts';
import { type Greeting, PROTOCOL } from '../../contract.ts';
import { method, noParams } from './define.ts';

/** The layout's limit is low, since it is written again with every change to the index of sessions. */
const MAX_LAYOUT_CHARACTERS = 1024 * 1024;

export const serverMethods = {
  hello: method(
    'read',
    z.unknown(),
    (_, { sessions, caller }): Greeting => ({
      protocol: PROTOCOL,
      version: VERSION,
      working: sessions.list().filter(({ state }) => hasWorkToLose(state)).length,
      pid: process.pid,
      isReplaceable: true,
      now: Date.now(),
      home: homeOf(caller.env),
      cwd: caller.cwd,
      notices: sessions.store.notices,
    }),
  ),

  ping: method('read', noParams, () => ({ now: Date.now() })),

  /** Clears the notices of what was repaired, once the user has seen them. */
  dismissNotices: method('write', noParams, (_, { sessions }) => void sessions.store.notices.splice(0)),

  /** Responds once every session's processes have gone, with notes on the daemons that were spared. */
  shutdown: method('write', z.unknown(), (_, call) => call.shutdown()),

  /** Gives the store to a server that is starting. The response has every session's secrets, hence its access. */
  replace: method(
    'answer',
    z.object({ successor: z.object({ pid: z.int(), startTime: z.string() }) }),
    ({ successor }, call) => call.replace(successor),
  ),

  layout: method('read', noParams, (_, { sessions }): unknown => sessions.store.state.layout ?? null),

  saveLayout: method('write', z.object({ layout: z.unknown() }), ({ layout }, { sessions }) => {
    if (JSON.stringify([layout]).length > MAX_LAYOUT_CHARACTERS) throw new Refusal('The layout is over 1 MB.');
    sessions.store.update((state) => {
      state.layout = layout;
    });
  }),

  setClientData: method('write', z.object({ key: z.string(), value: z.unknown() }), ({ key, value }, { sessions }) =>
    sessions.store.setClientData(key, value),
  ),

  getClientData: method('read', z.object({ key: z.string() }), ({ key }, { sessions }) =>
    sessions.store.getClientData(key),
  ),
};
