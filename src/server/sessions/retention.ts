// Retention: Claude Code deletes old conversations, so an open session's is renewed, and a lost one is asked about.
import type { Ask, QuestionDraft } from '../../question/question.ts';
import type { SessionState } from '../../session/state.ts';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from './hosted-session.ts';

export const RENEW_EVERY_MS = 60 * 60 * 1000;

/** Where the conversation is gone, asks before Claude goes on without it, and throws on a no. */
export async function requireConversation(session: HostedSession, ask: Ask): Promise<void> {
  const { conversation, claudeFolder } = session.info;
  if (!conversation || (await session.agent.conversations.find(session.environment(), conversation)?.canResume()))
    return;
  if (hasHistory(session.state)) {
    const missing = `Claude Code no longer has the conversation ${conversation} in ${claudeFolder}.`;
    const answer = await ask(lostConversationQuestion(missing));
    if (answer?.[0]?.keys[0] !== 'y')
      throw new Refusal(`${missing} Bring its file back and send again, or send again to start afresh.`);
    session.record({ type: 'noticed', tone: 'warning', text: `${missing} Claude starts afresh from here.` });
  }
  session.record({ type: 'configured', patch: { conversation: null } });
}

/** Whether there is anything to lose. A process that was killed in its first turn saved nothing. */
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
