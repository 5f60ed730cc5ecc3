// The reducer: a session's state after an event.
import { stepGate } from '../gate/machine.ts';
import { cutOffRun, cutOffTask, foldRun, foldTask } from '../workflow/run.ts';
import { foldCutOff } from './cut-off.ts';
import type { Delta, InfoEvent, JournalEvent, WireEvent } from './events.ts';
import {
  acceptMessage,
  append,
  changeTool,
  importMessage,
  loseMessage,
  markCut,
  markUnsent,
  noteMessage,
  notice,
  rejectMessage,
  retract,
  startMessage,
  turnPage,
  withdrawMessage,
} from './fold-items.ts';
import { rewind } from './fold-rewind.ts';
import { findTool, type Item, isInFlight, isOpen, withUpdatedItems } from './items.ts';
import type { Reply } from './message.ts';
import { isClear } from './slash-commands.ts';
import { NOTHING_PENDING, type SessionInfo, type SessionState } from './state.ts';
import { messagesOfTurn } from './turn.ts';

/** The length of `stream.recent`: more than arrives between two frames. */
const STREAM_TAIL_LENGTH = 8192;

/** The one reducer: it runs live on the server, on replay from disk, and in each client. */
export function fold(state: SessionState, event: WireEvent): SessionState {
  if (event.type === 'delta') return extendStream(state, event);
  const lastEntry = ('entry' in event && event.entry) || state.lastEntry;
  const [cursor, cutOff] = [event.cursor ?? state.cursor, foldCutOff(state, event)];
  return apply({ ...state, seq: event.seq, lastEntry, cursor, cutOff }, event);
}

function apply(state: SessionState, event: JournalEvent): SessionState {
  switch (event.type) {
    case 'said': {
      const { kind, text, entry, response } = event;
      return append({ ...state, stream: undefined }, event, { kind, text, entry, response });
    }
    case 'tool-called': {
      const { id, call, entry } = event;
      return append({ ...state, stream: undefined }, event, { kind: 'tool', id, call, entry });
    }
    case 'response-cut':
      return markCut({ ...state, stream: undefined }, event.cause);
    case 'retracted':
      return retract(state, event.entries);
    case 'tool-finished':
      return changeTool(state, event.id, () => ({ result: event.result }));
    case 'run-changed':
      return indexRun(
        changeTool(state, event.id, ({ run }) => ({ run: foldRun(run, event.change, event.at) })),
        event,
      );
    case 'task-changed':
      return changeTool(state, event.id, ({ task }) => ({ task: foldTask(task, event.change, event.at) }));
    case 'noticed':
      return notice(state, event, event.tone, event.text);
    case 'item-settled':
      return { ...state, items: withUpdatedItems(state.items, [event.item]) };
    case 'page-turned':
      return turnPage(state);
    case 'message-accepted':
      return acceptMessage(state, event.message);
    case 'message-delivered':
      return { ...state, delivered: [...(state.delivered ?? []), event.id] };
    case 'message-started':
      return startMessage(state, event);
    case 'message-imported':
      return importMessage(state, event);
    case 'message-noted':
      return noteMessage(state, event);
    case 'message-lost':
      return loseMessage(state, event.id);
    case 'message-rejected':
      return rejectMessage(state, event);
    case 'message-withdrawn':
      return withdrawMessage(state, event.id);
    case 'configured':
    case 'renamed':
    case 'thread-changed':
    case 'closed':
    case 'reopened':
      return { ...state, info: { ...state.info, ...infoPatchOf(event) } };
    case 'process-started':
      return { ...state, process: event.process, failure: undefined };
    case 'process-adopted':
      return { ...state, isSilent: undefined };
    case 'process-ended':
      return endProcess(state, event);
    case 'cut-off':
      return state;
    case 'continued':
      return { ...state, failure: undefined };
    case 'busy':
      return { ...state, busy: event.busy };
    case 'activity':
      // A retry streams its block again from the start.
      return { ...state, activity: event.activity ?? undefined, stream: event.activity ? undefined : state.stream };
    case 'silent':
      return { ...state, isSilent: event.isSilent };
    case 'shell-changed':
      return { ...state, shellCommand: event.command ?? undefined, shellProcess: undefined };
    case 'shell-started':
      return { ...state, shellProcess: event.process };
    case 'change-sized':
      return { ...state, change: event.change };
    case 'status-line':
      return { ...state, statusLine: event.lines };
    case 'turn-started':
      return { ...state, turn: state.turn ?? { startedAt: event.at, messages: [] } };
    case 'turn-ended':
      return endTurn(state, event, event.reply);
    case 'cleared':
      return clear(state, event);
    case 'rewound':
      return rewind(state, event.to);
    case 'caught-up':
      return stopOpenTools(state, event.at);
    case 'compacted':
      return notice(
        { ...state, meters: { ...state.meters, contextTokens: event.tokens } },
        event,
        'info',
        'Conversation compacted',
      );
    case 'asked':
      return { ...state, questions: [...state.questions, event.question] };
    case 'question-closed':
      return { ...state, questions: state.questions.filter(({ id }) => id !== event.id) };
    case 'gate-changed':
      return { ...state, gate: stepGate(state.gate, event.change, event.at) };
    case 'awaiting-report':
      return { ...state, awaitingReport: event.awaiting };
    case 'round-changed':
      return { ...state, round: event.round };
    case 'pending':
      return { ...state, pending: { ...state.pending, ...event.patch } };
    case 'metered':
      return { ...state, meters: { ...state.meters, ...event.patch } };
    case 'checklist':
      return { ...state, checklist: event.entries };
    case 'planned':
      return { ...state, plan: event.plan };
    case 'limited':
      return { ...state, limitResetsAt: event.resetsAt };
    case 'card-collapsed': {
      const others = state.collapsed.filter((id) => id !== event.id);
      return { ...state, collapsed: event.collapsed ? [...others, event.id] : others };
    }
    default:
      // A later version's journal or server may have kinds that this one passes over.
      event satisfies never;
      return state;
  }
}

export function infoPatchOf(event: InfoEvent): Partial<SessionInfo> {
  switch (event.type) {
    case 'configured':
      return event.patch;
    case 'renamed':
      return { name: event.name, named: true };
    case 'thread-changed':
      return { thread: event.thread };
    case 'closed':
      return { closed: true };
    case 'reopened':
      return { closed: false, name: event.name, thread: null };
  }
}

function extendStream(state: SessionState, { kind, text }: Delta): SessionState {
  const before = state.stream?.kind === kind ? state.stream : { text: '', recent: '' };
  const recent = ((before.recent ?? '') + text).slice(-STREAM_TAIL_LENGTH);
  return { ...state, stream: { kind, text: before.text + text, recent } };
}

/** Notes the page of a run's card, and the launch itself once it has a `runId`. */
function indexRun(state: SessionState, { id, change }: Extract<JournalEvent, { type: 'run-changed' }>): SessionState {
  const item = findTool(state.items, id);
  if (!item) return state;
  const runPages = state.runPages.includes(item.page) ? state.runPages : [...state.runPages, item.page];
  const runId = change.facts?.runId;
  if (!runId || !item.run) return { ...state, runPages };
  return { ...state, runPages, latestLaunches: { ...state.latestLaunches, [runId]: item.run.taskId } };
}

function endTurn(state: SessionState, event: JournalEvent, { outcome, text }: Reply): SessionState {
  const failure = outcome === 'failed' ? text : undefined;
  const items = state.items.map(stopUnfinishedCall);
  const ended = {
    ...state,
    items,
    failure,
    finishedAt: event.at,
    turn: undefined,
    stream: undefined,
    activity: undefined,
  };
  if (failure !== undefined) return notice(ended, event, 'error', failure);
  return outcome === 'stopped' ? notice(ended, event, 'info', 'Interrupted') : ended;
}

function endProcess(state: SessionState, event: Extract<JournalEvent, { type: 'process-ended' }>): SessionState {
  const { failure, spared = [] } = event;
  const ended: SessionState = {
    ...markUnsent(state, event, spared),
    process: undefined,
    delivered: undefined,
    busy: false,
    isSilent: undefined,
    turn: undefined,
    stream: undefined,
    activity: undefined,
    questions: [],
    pending: NOTHING_PENDING,
    failure: failure ?? state.failure,
  };
  const stopped = stopOpenTools(ended, event.at);
  return failure === undefined ? stopped : notice(stopped, event, 'error', failure);
}

/**
 * Starts a new conversation. Subagents and background commands outlive a clear. Workflows end with one that the user
 * sent and so agreed to, and outlive any other reset, which nobody was asked about.
 */
function clear(state: SessionState, event: JournalEvent): SessionState {
  const stopRun = (item: Item): Item =>
    item.kind === 'tool' && isInFlight(item.run) ? { ...item, run: cutOffRun(item.run, event.at) } : item;
  const cleared: SessionState = {
    ...state,
    items: messagesOfTurn(state).some(isClear) ? state.items.map(stopRun) : state.items,
    info: { ...state.info, conversation: null },
    lastEntry: null,
    checklist: [],
    plan: undefined,
    meters: { ...state.meters, contextTokens: undefined, reportedCost: 0 },
  };
  return notice(cleared, event, 'info', 'Conversation cleared');
}

/** Marks open calls, runs and tasks as stopped, since a dead process will never report their end. */
function stopOpenTools(state: SessionState, at: number): SessionState {
  const stop = (item: Item): Item => {
    if (item.kind !== 'tool' || !isOpen(item)) return item;
    return stopUnfinishedCall({
      ...item,
      run: item.run && cutOffRun(item.run, at),
      task: item.task && cutOffTask(item.task, at),
    });
  };
  return { ...state, items: state.items.map(stop) };
}

const stopUnfinishedCall = (item: Item): Item =>
  item.kind === 'tool' && !item.result ? { ...item, result: { outcome: 'stopped', text: '' } } : item;
