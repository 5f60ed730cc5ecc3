import type { Stamped } from '../session/events.ts';
import { fold } from '../session/fold.ts';
import type { SessionState } from '../session/state.ts';
import { parseJson } from '../text/json.ts';
import { refuseNewer } from './files.ts';

export const JOURNAL_VERSION = 1;

/** A page's first line. With it, the page can be folded without any page before it. */
interface Checkpoint {
  readonly version: number;
  readonly state: SessionState;
}

export interface ParsedPage {
  readonly start: SessionState;
  readonly events: readonly Stamped[];
  readonly state: SessionState;
  /** Some line was torn or corrupt, and is left out. */
  readonly damaged: boolean;
}

export const eventLine = (event: Stamped): string => `${JSON.stringify(event)}\n`;

export const checkpointLine = (state: SessionState): string =>
  `${JSON.stringify({ version: JOURNAL_VERSION, state: { ...state, stream: undefined } } satisfies Checkpoint)}\n`;

/** Folds the text of a page. `rebuildStart` stands in for a checkpoint that can't be read. */
export function parsePage(path: string, text: string, rebuildStart: () => SessionState): ParsedPage {
  const [first = '', ...lines] = text.split('\n');
  const checkpoint = parseJson(first) as Partial<Checkpoint> | undefined;
  refuseNewer(path, checkpoint?.version, JOURNAL_VERSION);
  const stored = checkpoint?.state?.info && Array.isArray(checkpoint.state.items) ? checkpoint.state : undefined;
  const start = stored ?? rebuildStart();
  const events: Stamped[] = [];
  let state = start;
  for (const line of lines) {
    const event = parseJson(line) as Stamped | undefined;
    const next = event && foldStored(state, event);
    if (!event || !next) continue;
    events.push(event);
    state = next;
  }
  return { start, events, state, damaged: !stored || !text.endsWith('\n') || events.length !== lines.length - 1 };
}

function foldStored(state: SessionState, event: Stamped): SessionState | undefined {
  try {
    return Number.isInteger(event.seq) ? fold(state, event) : undefined;
  } catch {
    return undefined;
  }
}
