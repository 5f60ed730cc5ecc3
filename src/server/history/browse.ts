import { type Conversation, listConversations } from '../../session/claude/history/list.ts';
import type { Environment } from '../../system/paths.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { outsideHolders, sessionHolding } from './holders.ts';

/** A row of the history: a conversation of Claude Code's, a closed session, or the two together. */
export interface Recalled {
  readonly title: string;
  readonly cwd: string;
  readonly at: number;
  readonly conversation: string | null;
  /** The id of the closed session that had it. */
  readonly closed?: string;
  /** The id of the open session that has it. */
  readonly open?: string;
  readonly isOpenOutside: boolean;
}

const MOST_ROWS = 300;

/** Those that hold every word of the query: the ones from `near` first, then newest first. */
export async function searchHistory(
  sessions: Sessions,
  query: string,
  near: string,
  env: Environment,
): Promise<Recalled[]> {
  const [conversations, outside] = await Promise.all([listConversations(env), outsideHolders(env)]);
  const byId = new Map<string | null, Conversation>(conversations.map((each) => [each.id, each]));
  const closed = Object.values(sessions.store.state.sessions).filter(
    (info) => info.closed && (info.named || info.conversation),
  );
  const hadSession = new Set(closed.map(({ conversation }) => conversation));
  const rows = [
    ...closed.map(({ id, name, cwd, createdAt, conversation }) => ({
      title: name,
      cwd,
      at: byId.get(conversation)?.changedAt ?? createdAt,
      conversation,
      closed: id,
    })),
    ...conversations
      .filter(({ id }) => !hadSession.has(id))
      .map(({ id, title, cwd, changedAt }) => ({ title, cwd, at: changedAt, conversation: id })),
  ];
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ title, cwd, conversation }: (typeof rows)[number]): boolean => {
    const text = [title, cwd, conversation, byId.get(conversation)?.words].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return rows
    .filter(matches)
    .sort((one, other) => Number(other.cwd === near) - Number(one.cwd === near) || other.at - one.at)
    .slice(0, MOST_ROWS)
    .map((row) => ({
      ...row,
      open: sessionHolding(sessions, row.conversation ?? '')?.id,
      isOpenOutside: outside.has(row.conversation ?? ''),
    }));
}
