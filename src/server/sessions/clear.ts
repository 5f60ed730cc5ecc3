// Holds `/clear` until Claude is free and the user has agreed to stop any workflow. What is queued behind it belongs to
// the next conversation, so that waits here too, for that one's process.
import type { QuestionDraft } from '../../question/question.ts';
import type { SessionEvent } from '../../session/events.ts';
import { isInFlight } from '../../session/items.ts';
import { isFromUser, type Message } from '../../session/message.ts';
import { isClear } from '../../session/slash-commands.ts';
import type { SessionState } from '../../session/state.ts';
import { isBehindClear } from '../../session/turn.ts';
import { logFailure } from '../../system/log.ts';
import { oneLine } from '../../text/format.ts';
import type { Run } from '../../workflow/types.ts';
import type { HostedSession } from './hosted-session.ts';

const DECLINED = 'Not sent, because it was meant for after a /clear that did not happen.';
const LAUNCHED = 'Nothing was cleared, because Claude has just launched a workflow that /clear would stop.';

/** How far the user has come in agreeing to the `/clear` with this id. */
type Consent = { readonly clearId: string } & (
  | { readonly stage: 'asking'; readonly withdraw: AbortController }
  /** To the stopping of the runs with these task ids. */
  | { readonly stage: 'given'; readonly taskIds: readonly string[] }
);

export class ClearGuard {
  private consent: Consent | undefined;

  constructor(private readonly session: HostedSession) {}

  /** Whether a queued message must wait. It asks the user when a `/clear` waits for nothing else. */
  holds(message: Message): boolean {
    const { state } = this.session;
    if (!isClear(message)) return isBehindClear(state, message.id);
    // Whatever goes before it may yet launch a workflow.
    if (state.turn || state.queue[0]?.id !== message.id || this.consent?.stage === 'asking') return true;
    const agreed = this.consent?.clearId === message.id ? this.consent.taskIds : [];
    if (runsInFlight(state).every(({ taskId }) => agreed.includes(taskId))) return false;
    void this.ask(message);
    return true;
  }

  onEvent(event: SessionEvent): void {
    const { consent, session } = this;
    if (consent?.stage === 'asking' && !session.state.queue.some(({ id }) => id === consent.clearId))
      consent.withdraw.abort();
    if (event.type === 'run-changed' && event.change.kind === 'launched') this.rejectDelivered();
  }

  private async ask(clear: Message): Promise<void> {
    const runs = runsInFlight(this.session.state);
    const withdraw = new AbortController();
    this.consent = { clearId: clear.id, stage: 'asking', withdraw };
    const answer = await this.session.ask(clearQuestion(runs), withdraw.signal);
    const isAgreed = answer?.[0]?.keys[0] === 'y';
    this.consent = isAgreed
      ? { clearId: clear.id, stage: 'given', taskIds: runs.map(({ taskId }) => taskId) }
      : undefined;
    if (answer && !isAgreed) this.decline(clear);
    this.session.delivery.flush();
  }

  /** Claude Code has none of these messages yet, and the `/clear` is the first of them. A thread's goes on. */
  private decline(clear: Message): void {
    const { session } = this;
    for (const { id } of session.state.queue.filter(isFromUser))
      if (id !== clear.id) session.record({ type: 'message-rejected', id, reason: DECLINED });
    session.record({ type: 'message-withdrawn', id: clear.id });
    session.record({ type: 'noticed', tone: 'info', text: 'Nothing was cleared.' });
  }

  /** Takes back a `/clear` that Claude Code already has, when a turn of Claude's own got in first and launched a run. */
  private rejectDelivered(): void {
    const { state, delivery } = this.session;
    const index = state.queue.findIndex(isClear);
    const clear = state.queue[index];
    if (!clear || delivery.isHeld(clear.id)) return;
    delivery
      .reject(state.queue.slice(index).filter(isFromUser), LAUNCHED)
      .catch(logFailure('warn', 'A /clear could not be taken back'));
  }
}

const runsInFlight = ({ items }: SessionState): Run[] =>
  items.flatMap((item) => (item.kind === 'tool' && isInFlight(item.run) ? [item.run] : []));

function clearQuestion(runs: readonly Run[]): QuestionDraft {
  const names = runs.map(({ name }) => oneLine(name)).join(', ');
  const workflows = `the ${runs.length === 1 ? 'workflow' : 'workflows'} ${names}`;
  return {
    kind: 'consent',
    summary: `would stop ${workflows} to clear the conversation`,
    steps: [
      {
        statement: 'A workflow can’t be resumed once its conversation is cleared.',
        title: `Clear the conversation, and stop ${workflows}?`,
        choices: [
          { key: 'y', word: 'yes', head: 'Yes, stop and clear', verdict: 'allow' },
          { key: 'n', word: 'no', head: 'No, keep the conversation', verdict: 'deny', recommended: true },
        ],
      },
    ],
  };
}
