// The reducer's case for `rewound`, which replaces a session's transcript.
import { NO_GATE } from '../gate/machine.ts';
import type { Item } from './items.ts';
import type { SessionState } from './state.ts';

/** A transcript that takes the place of a session's own, with the conversation that goes on from its end. */
export interface RewindTarget
  extends Pick<SessionState, 'lastEntry' | 'page' | 'items' | 'plan' | 'checklist' | 'runPages' | 'latestLaunches'> {
  readonly conversation: string | null;
  readonly contextTokens?: number;
}

/** Replaces the transcript. What the session has cost stays, as do its settings and its thread. */
export function rewind(
  state: SessionState,
  { conversation, contextTokens, plan, ...transcript }: RewindTarget,
): SessionState {
  const { briefing } = state.info;
  const reportedCost = conversation === state.info.conversation ? state.meters.reportedCost : undefined;
  return {
    ...state,
    ...transcript,
    plan,
    info: { ...state.info, conversation, briefing: briefing && { ...briefing, faded: true } },
    meters: { ...state.meters, contextTokens, reportedCost },
    gate: NO_GATE,
    failure: undefined,
  };
}

/** The whole of an imported transcript, followed by what the session has added to the end that it opened with. */
export function wholeImport(whole: SessionState, opened: SessionState): RewindTarget {
  const { lastEntry, page, items, plan, checklist, runPages, latestLaunches, info, meters } = whole;
  const isOwn = (item: Item): boolean =>
    item.kind === 'message' ? item.delivery === 'unsent' : item.kind === 'notice' && item.at >= info.createdAt;
  const added = opened.items.filter(isOwn).map((item) => ({ ...item, page }));
  const [{ conversation }, { contextTokens }] = [info, meters];
  return {
    conversation,
    contextTokens,
    lastEntry,
    page,
    items: [...items, ...added],
    plan,
    checklist,
    runPages,
    latestLaunches,
  };
}
