// Claude Code deletes a conversation that has not changed for 30 days. This keeps it from taking an open session's.
import * as z from 'zod';
import type { Ask, QuestionDraft } from '../../question/question.ts';
import { canResume } from '../../session/claude/conversations/saved-messages.ts';
import type { SessionState } from '../../session/state.ts';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from './hosted-session.ts';

export const RENEW_EVERY_MS = 60 * 60 * 1000;

const retention = z.object({ effective: z.object({ cleanupPeriodDays: z.number().positive().optional() }) });

export { renew as renewConversation } from '../../session/claude/conversations/retention.ts';

/** Notes the retention period that a process's settings give. */
export function noteRetention(session: HostedSession, settings: unknown): void {
  const retentionDays = retention.safeParse(settings).data?.effective.cleanupPeriodDays;
  if (retentionDays && retentionDays !== session.info.retentionDays)
    session.record({ type: 'configured', patch: { retentionDays } });
}

/** Where the conversation is gone, asks before Claude goes on without it, and throws on a no. */
export async function requireConversation(session: HostedSession, ask: Ask): Promise<void> {
  const { conversation, claudeFolder } = session.info;
  if (!conversation || (await canResume(session.environment(), conversation))) return;
  if (hasHistory(session.state)) {
    const missing = `Claude Code no longer has the conversation ${conversation} in ${claudeFolder}.`;
    const answer = await ask(lostConversationQuestion(missing));
    if (answer?.[0]?.keys[0] !== 'y')
      throw new Refusal(`${missing} Bring its file back and send again, or send again to start afresh.`);
    session.record({ type: 'noticed', tone: 'warning', text: `${missing} Claude starts afresh from here.` });
  }
  session.record({ type: 'configured', patch: { conversation: null } });
}

/** A process that was killed in its first turn saved nothing, and that turn's messages are marked unsent. */
const hasHistory = ({ lastEntry, page, items }: SessionState): boolean =>
  lastEntry !== null && (page > 0 || items.some((item) => item.kind === 'message' && item.delivery === 'sent'));

const lostConversationQuestion = (missing: string): QuestionDraft => ({
  kind: 'consent',
  summary: 'has lost its conversation, and would start afresh',
  steps: [
    {
      title: 'Go on without the history?',
      details: [
        { kind: 'text', text: `${missing}\nIt deletes old conversations. Claude would know nothing of the above.` },
      ],
      choices: [
        { key: 'y', word: 'yes', head: 'Yes, start afresh', verdict: 'allow' },
        { key: 'n', word: 'no', head: 'No', verdict: 'deny' },
      ],
    },
  ],
});
