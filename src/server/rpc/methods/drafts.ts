// The methods by which a UI saves its drafts and outbox, and takes over those of a UI that has ended.
import * as z from 'zod';
import type { UnsentMessages } from '../../../editor/editor.ts';
import type { DraftTexts } from '../../drafts.ts';
import { method, noParams } from './define.ts';

/** A session on any host, by the key that a client knows it by. */
const withKey = z.object({ key: z.string() });
const unsent = z.custom<UnsentMessages>(
  (value) => z.object({ drafts: z.array(z.unknown()), outbox: z.array(z.unknown()) }).safeParse(value).success,
);
const texts: z.ZodType<DraftTexts, DraftTexts> = z.array(z.object({ text: z.string(), caret: z.int() })).readonly();

export const draftMethods = {
  /** Returns a key for `getClientData`, the one result that reaches a client exactly as it was written. */
  claimDrafts: method('write', withKey, ({ key }, call) => call.drafts.claim(key, call.callerProcess())),

  saveDrafts: method('write', withKey.extend({ unsent }), ({ key, unsent }, call) =>
    call.drafts.save(key, call.callerProcess(), unsent),
  ),

  saveDraftTexts: method('write', withKey.extend({ texts }), ({ key, texts }, call) =>
    call.drafts.saveTexts(key, call.callerProcess(), texts),
  ),

  listOrphanedDrafts: method('read', noParams, (_, call) => call.drafts.orphaned),

  discardOrphanedDrafts: method('write', withKey, ({ key }, call) => call.drafts.discardOrphaned(key)),
};
