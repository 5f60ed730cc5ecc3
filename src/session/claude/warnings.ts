import * as z from 'zod';
import type { SessionEvent } from '../events.ts';

const DISK_FULL = 'Claude Code could not save some of its own records, because the disk or its quota is full.';

const warning = z.discriminatedUnion('subtype', [
  z.object({ subtype: z.literal(['model_refusal_fallback', 'model_refusal_no_fallback']), content: z.string().min(1) }),
  z.object({ subtype: z.literal('session_writes_lost'), content: z.string().catch(DISK_FULL) }),
]);

/** For the messages that change no state, and only have something to tell the user. */
export function warningEvents(raw: unknown): SessionEvent[] {
  const text = warning.safeParse(raw).data?.content;
  return text ? [{ type: 'noticed', tone: 'warning', text }] : [];
}
