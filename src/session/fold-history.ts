import { NO_GATE } from '../gate/machine.ts';
import type { Item } from './items.ts';
import type { SessionState } from './state.ts';

/** A session as it stood just before one of its messages, with the conversation that goes on from there. */
export interface Past {
  readonly conversation: string | null;
  readonly lastEntry: string | null;
  readonly page: number;
  readonly items: readonly Item[];
  readonly plan?: string;
  readonly contextTokens?: number;
}

/** What the session has cost stays, as do its settings and its place in a thread. */
export function rewind(
  state: SessionState,
  { conversation, lastEntry, page, items, plan, contextTokens }: Past,
): SessionState {
  const { briefing } = state.info;
  const hasRun = items.some((item) => item.page === page && item.kind === 'tool' && item.run);
  return {
    ...state,
    info: { ...state.info, conversation, fork: null, briefing: briefing && { ...briefing, faded: true } },
    lastEntry,
    page,
    items,
    plan,
    checklist: conversation ? state.checklist : [],
    runPages: state.runPages.filter((each) => each < page || (each === page && hasRun)),
    meters: { ...state.meters, contextTokens },
    gate: NO_GATE,
    failure: undefined,
  };
}
