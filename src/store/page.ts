import type { Stamped } from '../session/events.ts';
import { fold } from '../session/fold.ts';
import type { SessionState } from '../session/state.ts';
import { parseChecked, refuseNewer, withChecksum } from './files.ts';

const JOURNAL_VERSION = 1;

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

export const eventLine = (event: Stamped): string => withChecksum(event);

export const checkpointLine = (state: SessionState): string =>
  withChecksum({ version: JOURNAL_VERSION, state: { ...state, stream: undefined } } satisfies Checkpoint);

/** Folds the text of a page. `rebuildStart` stands in for a checkpoint that can't be read. */
export function parsePage(path: string, text: string, rebuildStart: () => SessionState): ParsedPage {
  const [first = '', ...rest] = text.split('\n');
  const stored = readCheckpoint(path, first);
  const start = stored ?? rebuildStart();
  const lines = rest.filter((line) => line !== '');
  const events: Stamped[] = [];
  let state = start;
  for (const line of lines) {
    const event = parseChecked(line) as Stamped | undefined;
    const next = event && foldStored(state, event);
    if (!event || !next) continue;
    events.push(event);
    state = next;
  }
  return { start, events, state, damaged: !stored || !text.endsWith('\n') || events.length !== lines.length };
}

function readCheckpoint(path: string, line: string): SessionState | undefined {
  const checkpoint = parseChecked(line) as Partial<Checkpoint> | undefined;
  // A version on a line that fails its checksum may itself be the damage. `state.json` has refused a newer seal by now.
  refuseNewer(path, checkpoint?.version, JOURNAL_VERSION);
  return checkpoint?.state;
}

/** A whole event may still make no sense without one before it that was lost. */
function foldStored(state: SessionState, event: Stamped): SessionState | undefined {
  if (typeof event.type !== 'string' || !Number.isInteger(event.seq)) return undefined;
  try {
    return fold(state, event);
  } catch {
    return undefined;
  }
}
