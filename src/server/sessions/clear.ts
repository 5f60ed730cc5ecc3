// Holds `/clear` until Claude is free and the user has agreed to stop any workflow. What is queued behind it belongs to
// the next conversation, so that waits here too, for that one's process.
import type { QuestionDraft } from '../../question/question.ts';
import { isInFlight } from '../../session/items.ts';
import { isFromUser, type Message } from '../../session/message.ts';
import { isClear } from '../../session/slash-commands.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import { oneLine } from '../../text/format.ts';
import type { Run } from '../../workflow/types.ts';
import { rejectMessages } from '../gates/answer.ts';
import { restoreIfUnmarked } from '../gates/environment.ts';
import type { HostedSession } from './hosted-session.ts';

const DECLINED = 'Not sent, because it was meant for after a /clear that did not happen.';
const LAUNCHED = 'Nothing was cleared, because Claude has just launched a workflow that /clear would stop.';

interface HeldMessage {
  readonly message: Message;
  readonly release: () => void;
  /** For a `/clear`: the task ids of the runs that the user has agreed to stop. */
  approved?: readonly string[];
  /** For a `/clear`: withdraws its open question. */
  asking?: AbortController;
}

/** For each session, its held messages by id, oldest first. */
const held = new WeakMap<HostedSession, Map<string, HeldMessage>>();

export function holdForClear(session: HostedSession, message: Message): Promise<void> | undefined {
  const waiting = held.get(session) ?? new Map<string, HeldMessage>();
  if (waiting.size === 0 && !isClear(message) && !isBehindClear(session.state, message.id)) return undefined;
  return new Promise((release) => {
    held.set(session, waiting.set(message.id, { message, release }));
    if (isClear(message)) settleClear(session).catch(console.error);
  });
}

/** Call whenever Claude Code may have run out of work. */
export async function settleClear(session: HostedSession): Promise<void> {
  const waiting = held.get(session) ?? new Map<string, HeldMessage>();
  const { turn, queue } = session.state;
  try {
    if (!turn && queue.every(({ id }) => waiting.has(id))) await restoreIfUnmarked(session);
  } finally {
    for (const [id, entry] of waiting) {
      const step = nextStep(session.state, entry);
      if (step === 'ask') confirmClear(session, entry).catch(console.error);
      if (step !== 'release') continue;
      waiting.delete(id);
      entry.asking?.abort();
      entry.release();
    }
  }
}

/** Takes back a `/clear` that Claude Code already has, when a turn of Claude's own got in first and launched a run. */
export async function rejectReleasedClear(session: HostedSession): Promise<void> {
  const { queue } = session.state;
  const place = queue.findIndex(isClear);
  const clear = queue[place];
  if (clear && !held.get(session)?.has(clear.id))
    await rejectMessages(session, queue.slice(place).filter(isFromUser), LAUNCHED);
}

export function isBehindClear(state: SessionState, id: string): boolean {
  const place = state.queue.findIndex((message) => message.id === id);
  return place !== -1 && [...messagesOfTurn(state), ...state.queue.slice(0, place)].some(isClear);
}

function nextStep(state: SessionState, { message, approved, asking }: HeldMessage): 'wait' | 'ask' | 'release' {
  const place = state.queue.findIndex(({ id }) => id === message.id);
  if (place === -1) return 'release';
  if (!isClear(message)) return isBehindClear(state, message.id) ? 'wait' : 'release';
  // Whatever goes before it may yet launch a workflow.
  if (state.turn || place > 0 || asking) return 'wait';
  return runsInFlight(state).every(({ taskId }) => approved?.includes(taskId)) ? 'release' : 'ask';
}

async function confirmClear(session: HostedSession, entry: HeldMessage): Promise<void> {
  const runs = runsInFlight(session.state);
  entry.asking = new AbortController();
  const answer = await session.ask(clearQuestion(runs), entry.asking.signal);
  if (answer?.[0]?.keys[0] === 'y') entry.approved = runs.map(({ taskId }) => taskId);
  else if (answer) declineClear(session, entry.message);
  entry.asking = undefined;
  await settleClear(session);
}

/** Claude Code has none of these messages yet, and the `/clear` is the first of them. A thread's goes on. */
function declineClear(session: HostedSession, clear: Message): void {
  for (const { id } of session.state.queue.filter(isFromUser))
    if (id !== clear.id) session.record({ type: 'message-rejected', id, reason: DECLINED });
  session.record({ type: 'message-withdrawn', id: clear.id });
  session.record({ type: 'noticed', tone: 'info', text: 'Nothing was cleared.' });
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
