// Cut-off work: what a session had in hand when it lost its process with the server, and the messages that continue it.
import { derivedId } from '../system/ids.ts';
import { oneLine } from '../text/format.ts';
import type { JournalEvent } from './events.ts';
import { type Item, isInFlight, isWork, type ToolItem } from './items.ts';
import { type Message, messageLabel } from './message.ts';
import { isLocalCommand } from './slash-commands.ts';
import type { SessionState } from './state.ts';
import { isInTurn, messagesOfTurn } from './turn.ts';

export const CUT_OFF =
  'The server stopped and cut this session off. /continue or `mullion continue` picks its work up.';

export interface CutOff {
  readonly at: number;
  /** What it was doing or asking, in words that follow "cut off:". */
  readonly doing: string;
  /** Claude was at work that no message in `messages` would start again. */
  readonly hasOwnWork: boolean;
  /** Those of the turn and of the queue, in order. The transcript says which of them ended up unsent. */
  readonly messages: readonly { readonly id: string; readonly startsWork: boolean }[];
  /** The cards of the workflows that were in flight. */
  readonly runs: readonly { readonly page: number; readonly id: string }[];
  /** It is a thread whose report was still to come. `state.round` has the round. */
  readonly hasRound: boolean;
}

const DOING_LENGTH = 120;

/** Whether the server's end would cut something off. `busy` alone does not count: it lags behind a turn's end. */
export const isAtWork = (state: SessionState): boolean =>
  isInTurn(state) || state.awaitingReport || state.shellCommand !== undefined || state.items.some(isWork);

/** What the loss of its process at this moment cuts off. */
export function cutOffOf(state: SessionState, at: number): CutOff {
  const { turn, queue, items } = state;
  const started = messagesOfTurn(state);
  // An answer to a gate is never sent again, whatever became of it.
  const isGateAnswer = ({ id, origin }: Message): boolean =>
    origin.kind === 'gate' || items.some((item) => item.id === id && item.kind === 'message' && item.answers);
  const isOwnTurn = turn !== undefined && (started.length === 0 || started.length < turn.messages.length);
  return {
    at,
    doing: oneLine(doingOf(state), DOING_LENGTH),
    hasOwnWork: isOwnTurn || started.some(isGateAnswer) || items.some(isSubagent),
    messages: [...started, ...queue].filter((message) => !isGateAnswer(message)).map(entryFor),
    runs: runsOf(state).map(({ page, id }) => ({ page, id })),
    hasRound: state.awaitingReport && state.round !== undefined,
  };
}

function doingOf(state: SessionState): string {
  const [question] = state.questions;
  const [message] = [...messagesOfTurn(state), ...state.queue];
  const runs = runsOf(state).map(({ run }) => run?.name);
  if (question) return question.summary;
  if (message) return `“${oneLine(messageLabel(message), DOING_LENGTH / 2)}”`;
  if (runs.length > 0) return `running ${runs.join(', ')}`;
  if (state.awaitingReport) return 'waiting for its sub-threads';
  if (state.shellCommand !== undefined) return `running !${state.shellCommand}`;
  return state.items.some(isSubagent) ? 'running a subagent' : 'in a turn';
}

const runsOf = ({ items }: SessionState): ToolItem[] =>
  items.filter((item): item is ToolItem => item.kind === 'tool' && isInFlight(item.run));

const isSubagent = (item: Item): boolean => isWork(item) && item.kind === 'tool' && !item.run;

const startsWork = (message: Message): boolean => message.origin.kind !== 'shell' && !isLocalCommand(message);

const entryFor = (message: Message): CutOff['messages'][number] => ({
  id: message.id,
  startsWork: startsWork(message),
});

/** The reducer of `state.cutOff`. The work stays cut off until it is continued, or the conversation moves on without it. */
export function foldCutOff(state: SessionState, event: JournalEvent): CutOff | undefined {
  const { cutOff } = state;
  if (event.type === 'cut-off') return event.cutOff;
  if (!cutOff) return undefined;
  switch (event.type) {
    case 'message-accepted':
      return startsWork(event.message)
        ? undefined
        : { ...cutOff, messages: [...cutOff.messages, entryFor(event.message)] };
    case 'message-rejected':
    case 'message-withdrawn':
      return { ...cutOff, messages: cutOff.messages.filter(({ id }) => id !== event.id) };
    // The server died while it was ending, before it had ended this work.
    case 'process-adopted':
      return state.turn || state.items.some(isWork) ? undefined : cutOff;
    case 'continued':
    case 'message-imported':
    case 'rewound':
    case 'cleared':
      return undefined;
    default:
      return cutOff;
  }
}

/** The messages that the cut left unsent, in the order that they were written. */
export const unsentBy = ({ messages }: CutOff, items: readonly Item[]): Message[] =>
  messages.flatMap(({ id }) =>
    items.flatMap((item) =>
      item.id === id && item.kind === 'message' && item.delivery === 'unsent' ? item.message : [],
    ),
  );

/** The message that has Claude go on, if it had begun on anything. */
export function continueRequest(cutOff: CutOff, { info, items }: SessionState): Message | undefined {
  const unsent = unsentBy(cutOff, items).map(({ id }) => id);
  if (!cutOff.hasOwnWork && cutOff.messages.every(({ id, startsWork }) => !startsWork || unsent.includes(id)))
    return undefined;
  const text = [
    'Your process was ended in the middle of your work, with its commands and subagents. Continue where you left off.',
    'A tool call with no result may have run wholly, partly or not at all, so check before you repeat it.',
    'This message approves nothing and answers nothing. If you were asking the user something or showing a menu, do so again.',
    ...(cutOff.hasRound ? ['Your sub-threads go on with what was delivered to them, and their report will come.'] : []),
  ].join(' ');
  const origin = { kind: 'request', label: 'Continue the work that was cut off' } as const;
  return { id: derivedId(`continue ${info.id} ${cutOff.at}`), text, literal: true, origin };
}
