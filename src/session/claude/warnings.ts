import * as z from 'zod';
import type { SessionEvent } from '../events.ts';
import { uuids } from './messages.ts';
import { retraction } from './translate-content.ts';

const DISK_FULL = 'Claude Code could not save some of its own records, because the disk or its quota is full.';

const warning = z.discriminatedUnion('subtype', [
  z.object({
    subtype: z.literal(['model_refusal_fallback', 'model_refusal_no_fallback', 'model_consent_fallback']),
    content: z.string().min(1),
  }),
  z.object({ subtype: z.literal('session_writes_lost'), content: z.string().catch(DISK_FULL) }),
]);

/** A fallback after a refusal holds for the session, unless it was only a subagent's. */
const swap = z.object({ fallback_model: z.string(), scope: z.literal('session').optional() });

const refusal = z.object({ retracted_message_uuids: uuids });

/** For the messages that have something to tell the user, outside the course of a turn. */
export function warningEvents(raw: unknown): SessionEvent[] {
  const text = warning.safeParse(raw).data?.content;
  const retracted = retraction(refusal.safeParse(raw).data?.retracted_message_uuids);
  if (!text) return retracted;
  const model = swap.safeParse(raw).data?.fallback_model;
  const noticed: SessionEvent = { type: 'noticed', tone: 'warning', text };
  return [...retracted, noticed, ...(model ? [{ type: 'metered', patch: { model } } as const] : [])];
}
