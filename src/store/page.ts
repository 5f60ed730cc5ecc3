// A journal's page file: a checkpoint, and then one line for each event.
import type { JournalEvent } from '../session/events.ts';
import { fold } from '../session/fold.ts';
import type { SessionState } from '../session/state.ts';
import { log } from '../system/log.ts';
import { parseChecked, refuseNewer, withChecksum } from './files.ts';
import { decodeEvent, decodeState, encodeEvent, encodeState } from './format.ts';

const JOURNAL_VERSION = 1;

/** A page's first line. With it, the page can be folded without any page before it. */
interface Checkpoint {
  readonly version: number;
  readonly state: object;
}

export interface ParsedPage {
  readonly start: SessionState;
  readonly events: readonly JournalEvent[];
  readonly state: SessionState;
  /** Some line was torn or corrupt, and is left out. */
  readonly damaged: boolean;
}

export const eventLine = (event: JournalEvent): string => withChecksum(encodeEvent(event));

export const checkpointLine = (state: SessionState): string =>
  withChecksum({ version: JOURNAL_VERSION, state: encodeState({ ...state, stream: undefined }) } satisfies Checkpoint);

/** Folds the text of a page. `rebuildStart` stands in for a checkpoint that can't be read. */
export function parsePage(path: string, text: string, rebuildStart: () => SessionState): ParsedPage {
  const [first = '', ...rest] = text.split('\n');
  const stored = readCheckpoint(path, first);
  const start = stored ?? rebuildStart();
  const lines = rest.filter((line) => line !== '');
  const events: JournalEvent[] = [];
  let state = start;
  for (const line of lines) {
    const folded = foldLine(state, line);
    if (!folded) continue;
    events.push(folded.event);
    state = folded.state;
  }
  return { start, events, state, damaged: !stored || !text.endsWith('\n') || events.length !== lines.length };
}

function readCheckpoint(path: string, line: string): SessionState | undefined {
  const checkpoint = parseChecked(line) as Partial<Checkpoint> | undefined;
  // A version on a line that fails its checksum may itself be the damage. `state.json` has refused a newer format by now.
  refuseNewer(path, checkpoint?.version, JOURNAL_VERSION);
  return checkpoint?.state && decodeState(checkpoint.state);
}

/** Folds one line, unless it is damaged or makes no sense without an event before it that was lost. */
function foldLine(state: SessionState, line: string): { event: JournalEvent; state: SessionState } | undefined {
  const stored = parseChecked(line) as Partial<JournalEvent> | undefined;
  if (typeof stored?.type !== 'string' || !Number.isInteger(stored.seq)) return undefined;
  try {
    const event = decodeEvent(stored);
    return { event, state: fold(state, event) };
  } catch (error) {
    log.warn(`Event ${stored.seq} of session ${state.info.id} is left out`, error);
    return undefined;
  }
}
