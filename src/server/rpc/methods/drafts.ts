import * as z from 'zod';
import type { Unsent } from '../../../editor/unsent.ts';
import type { Store } from '../../../store/store.ts';
import { identify, isAlive, type ProcessId } from '../../../system/processes.ts';
import { DraftStore, type Typed } from '../../drafts.ts';
import { type Call, method, noParams } from './define.ts';

/** A session on any host, by the key that a client knows it by. */
const ofSession = z.object({ key: z.string() });
const unsent = z.custom<Unsent>(
  (value) => z.object({ drafts: z.array(z.unknown()), outbox: z.array(z.unknown()) }).safeParse(value).success,
);
const typed: z.ZodType<Typed, Typed> = z.array(z.object({ text: z.string(), caret: z.int() })).readonly();

const draftStores = new WeakMap<Store, DraftStore>();
const uis = new WeakMap<Call['caller'], ProcessId>();

export const draftMethods = {
  /** Returns a key for `getClientData`, the one answer that reaches a client exactly as it was written. */
  claimUnsent: method('write', ofSession, ({ key }, call) => draftStoreOf(call).claim(key, uiOf(call))),

  saveUnsent: method('write', ofSession.extend({ unsent }), ({ key, unsent }, call) =>
    draftStoreOf(call).save(key, uiOf(call), unsent),
  ),

  saveTyped: method('write', ofSession.extend({ typed }), ({ key, typed }, call) =>
    draftStoreOf(call).saveTyped(key, uiOf(call), typed),
  ),

  leftUnsent: method('read', noParams, (_, call) => draftStoreOf(call).left),

  forgetUnsent: method('write', ofSession, ({ key }, call) => draftStoreOf(call).forget(key)),
};

function draftStoreOf({ sessions: { store } }: Call): DraftStore {
  const shelf = draftStores.get(store) ?? new DraftStore(store, isAlive);
  draftStores.set(store, shelf);
  return shelf;
}

/** Remembered, since a UI's last save can arrive after it has ended. */
function uiOf({ caller }: Call): ProcessId {
  const ui = uis.get(caller) ?? identify(caller.pid) ?? { pid: caller.pid, startTime: 'unknown' };
  uis.set(caller, ui);
  return ui;
}
