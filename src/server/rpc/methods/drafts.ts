// The methods by which a UI saves its drafts and outbox, and takes over those of a UI that has ended.
import * as z from 'zod';
import type { Unsent } from '../../../editor/unsent.ts';
import type { DraftTexts } from '../../drafts.ts';
import { method, noParams } from './define.ts';

/** A session on any host, by the key that a client knows it by. */
const withKey = z.object({ key: z.string() });
const unsent = z.custom<Unsent>(
  (value) => z.object({ drafts: z.array(z.unknown()), outbox: z.array(z.unknown()) }).safeParse(value).success,
);
const typed: z.ZodType<DraftTexts, DraftTexts> = z.array(z.object({ text: z.string(), caret: z.int() })).readonly();

export const draftMethods = {
  /** Returns a key for `getClientData`, the one result that reaches a client exactly as it was written. */
  claimUnsent: method('write', withKey, ({ key }, call) => call.drafts.claim(key, call.callerProcess())),

  saveUnsent: method('write', withKey.extend({ unsent }), ({ key, unsent }, call) =>
    call.drafts.save(key, call.callerProcess(), unsent),
  ),

  saveTyped: method('write', withKey.extend({ typed }), ({ key, typed }, call) =>
    call.drafts.saveTyped(key, call.callerProcess(), typed),
  ),

  leftUnsent: method('read', noParams, (_, call) => call.drafts.left),

  forgetUnsent: method('write', withKey, ({ key }, call) => call.drafts.forget(key)),
};
